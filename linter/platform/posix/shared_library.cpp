#include "linter/platform/shared_library.h"

#include <dlfcn.h>

#include "linter/platform/descriptor.h"

namespace onnxlint {

void* load_symbol(const std::string& library, const char* name) {
  if (void* const loaded = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL)) return dlsym(loaded, name);
  std::string cause = dlerror();
  if (cause.starts_with(library + ": ")) cause.erase(0, library.size() + 2);
  if (cause.find("version `GLIBCXX_") != std::string::npos || cause.find("version `CXXABI_") != std::string::npos) {
    cause +=
        "; it needs a newer C++ library than onnxlint's, so link it with `-static-libstdc++`, as "
        "`onnxlint_add_plugin` does";
  }
  throw IoError(cause);
}

}  // namespace onnxlint
