// Stands in for linter/platform/linux and for libuv. Emscripten has plain files, and no processes.

#include "linter/platform/posix/dialect.h"

#include <cerrno>

#include "linter/platform/files.h"
#include "linter/platform/memory.h"
#include "linter/platform/spawn.h"

namespace onnxlint {
namespace {

[[noreturn]] void refuse_process() { throw IoError("the npm package cannot start a process"); }

int unsupported() {
  errno = ENOTSUP;
  return -1;
}

}  // namespace

void spawn(const Command&, const Wiring&, const std::function<void(ProcessId)>&) { refuse_process(); }
Ends make_pipe() { refuse_process(); }
Ends make_channel() { refuse_process(); }
void budget_memory(std::uint64_t) { refuse_process(); }
std::uint64_t peak_mebibytes(int) { refuse_process(); }
std::uint64_t dialect::peak_mebibytes_in_group(pid_t) { refuse_process(); }
std::shared_ptr<void> dialect::tie(pid_t) { refuse_process(); }

std::string own_program() { return {}; }

Descriptor make_memory_file(std::string_view bytes) {
  Descriptor file = make_temporary_file();
  write_all(file.get(), bytes);
  return file;
}

namespace dialect {

timespec time_written(const struct stat& status) { return status.st_mtim; }
int rename(Renaming, const std::string&, const std::string&) { return unsupported(); }
Descriptor open_nameless(const std::string&) { return {}; }
int name_file(Handle, const std::string&) { return unsupported(); }
ssize_t list_attributes(const std::string&, std::string&) { return unsupported(); }
ssize_t get_attribute(const std::string&, const char*, std::string&) { return unsupported(); }
void set_attribute(const std::string&, const char*, std::string_view) {}
void set_attribute(Handle, const char*, std::string_view) {}

}  // namespace dialect
}  // namespace onnxlint
