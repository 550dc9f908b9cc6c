#include "linter/platform/shared_library.h"

#include "linter/platform/path.h"
#include "linter/platform/windows/win32.h"

namespace onnxlint {

void* load_symbol(const std::string& library, const char* name) {
  // What it needs is looked for beside it and in the system, never in the working directory.
  const HMODULE loaded = LoadLibraryExW(fs::absolute(library).lexically_normal().for_system().c_str(), nullptr,
                                        LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (loaded) return reinterpret_cast<void*>(GetProcAddress(loaded, name));
  const DWORD error = GetLastError();
  if (error == ERROR_MOD_NOT_FOUND) throw IoError("it needs a DLL that is neither beside it nor in the system");
  const bool is_foreign = error == ERROR_BAD_EXE_FORMAT || error == ERROR_INVALID_DLL;
  throw IoError(is_foreign ? "it is not a DLL for 64-bit Windows" : win32::error_in_words(error));
}

}  // namespace onnxlint
