#include "linter/platform/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "linter/platform/path.h"
#include "linter/platform/posix/dialect.h"

namespace onnxlint {

Ends make_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Ends make_channel() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor make_memory_file(std::string_view bytes) {
  Descriptor file(memfd_create("onnxlint", MFD_CLOEXEC));
  write_all(file.get(), bytes);
  return file;
}

std::string own_program() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored);
}

namespace dialect {

timespec time_written(const struct stat& status) { return status.st_mtim; }

int rename(Renaming kind, const std::string& from, const std::string& to) {
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(),
                   kind == Renaming::exchange ? RENAME_EXCHANGE : RENAME_NOREPLACE);
}

Descriptor open_nameless(const std::string& folder) {
  const bool can_be_linked = access("/proc/self/fd", X_OK) == 0;
  const int nameless = can_be_linked ? open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666) : -1;
  return nameless >= 0 ? Descriptor(nameless) : Descriptor();
}

int name_file(Handle nameless, const std::string& path) {
  return linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", nameless).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW);
}

ssize_t list_attributes(const std::string& path, std::string& names) {
  return listxattr(path.c_str(), names.data(), names.size());
}

ssize_t get_attribute(const std::string& path, const char* name, std::string& value) {
  return getxattr(path.c_str(), name, value.data(), value.size());
}

void set_attribute(const std::string& path, const char* name, std::string_view value) {
  setxattr(path.c_str(), name, value.data(), value.size(), 0);
}

void set_attribute(Handle file, const char* name, std::string_view value) {
  fsetxattr(file, name, value.data(), value.size(), 0);
}

}  // namespace dialect
}  // namespace onnxlint
