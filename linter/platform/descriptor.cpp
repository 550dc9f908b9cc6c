#include "linter/platform/descriptor.h"

#include <cerrno>
#include <system_error>

namespace onnxlint {

int checked(int status) {
  if (status < 0) throw IoError(last_system_error());
  return status;
}

std::string last_system_error() { return std::generic_category().message(errno); }

void try_write(Handle handle, std::string_view bytes) try {
  write_all(handle, bytes);
} catch (const IoError&) {  // NOLINT(bugprone-empty-catch): there is nowhere left to say so.
}

}  // namespace onnxlint
