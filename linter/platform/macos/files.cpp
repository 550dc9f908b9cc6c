#include "linter/platform/files.h"

#include <fcntl.h>
#include <libproc.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "linter/platform/posix/dialect.h"

// Of <sys/xattr.h>, which Zig does not bring.
extern "C" {
ssize_t listxattr(const char* path, char* names, size_t size, int options);
ssize_t getxattr(const char* path, const char* name, void* value, size_t size, uint32_t position, int options);
int setxattr(const char* path, const char* name, const void* value, size_t size, uint32_t position, int options);
int fsetxattr(int file, const char* name, const void* value, size_t size, uint32_t position, int options);
}

namespace onnxlint {
namespace {

Ends kept_from_children(const std::array<int, 2>& ends) {
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

Ends make_pipe() {
  std::array<int, 2> ends{};
  checked(pipe(ends.data()));
  return kept_from_children(ends);
}

Ends make_channel() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()));
  constexpr int capacity = 256 << 10;  // The usual one is 8 KiB.
  for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_SNDBUF, &capacity, sizeof capacity);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);  // `send` ignores `MSG_DONTWAIT` here.
  return kept_from_children(ends);
}

Descriptor make_memory_file(std::string_view bytes) {
  Descriptor file = make_temporary_file();
  write_all(file.get(), bytes);
  return file;
}

std::string own_program() {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  proc_pidpath(getpid(), path.data(), path.size());
  return path.data();
}

namespace dialect {

timespec time_written(const struct stat& status) { return status.st_mtimespec; }

int rename(Renaming kind, const std::string& from, const std::string& to) {
  return renamex_np(from.c_str(), to.c_str(), kind == Renaming::exchange ? RENAME_SWAP : RENAME_EXCL);
}

Descriptor open_nameless(const std::string& /*folder*/) { return {}; }

int name_file(Handle /*nameless*/, const std::string& /*path*/) {
  errno = ENOTSUP;
  return -1;
}

ssize_t list_attributes(const std::string& path, std::string& names) {
  return listxattr(path.c_str(), names.data(), names.size(), 0);
}

ssize_t get_attribute(const std::string& path, const char* name, std::string& value) {
  return getxattr(path.c_str(), name, value.data(), value.size(), 0, 0);
}

void set_attribute(const std::string& path, const char* name, std::string_view value) {
  setxattr(path.c_str(), name, value.data(), value.size(), 0, 0);
}

void set_attribute(Handle file, const char* name, std::string_view value) {
  fsetxattr(file, name, value.data(), value.size(), 0, 0);
}

}  // namespace dialect
}  // namespace onnxlint
