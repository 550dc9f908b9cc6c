#include "linter/platform/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "linter/platform/machine.h"
#include "linter/platform/path.h"

namespace onnxlint {
namespace {

struct stat status_of(Handle handle) {
  struct stat status{};
  checked(fstat(handle, &status));
  return status;
}

std::string temporary_pattern() { return temporary_folder() + "/onnxlint-XXXXXX"; }

}  // namespace

FileId file_id(const std::string& path) {
  struct stat status{};
  checked(stat(path.c_str(), &status));
  return {status.st_dev, status.st_ino};
}

FileId file_id(Handle handle) {
  const struct stat status = status_of(handle);
  return {status.st_dev, status.st_ino};
}

Descriptor open_without_waiting(const std::string& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

std::optional<std::uint64_t> regular_size(Handle handle) {
  struct stat status{};
  if (fstat(handle, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

std::string_view special_meaning(std::string_view /*relative_path*/) { return {}; }

bool names_descriptor(std::string_view path) {
  return path == "/dev/stdin" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

bool is_unread_file(Handle handle) { return S_ISREG(status_of(handle).st_mode) && lseek(handle, 0, SEEK_CUR) == 0; }

void require_writable(const std::string& path) { checked(access(path.c_str(), W_OK)); }

void set_read_only(const std::string& path, bool is_read_only) {
  chmod(path.c_str(), is_read_only ? S_IRUSR : S_IRUSR | S_IWUSR);
}

void enter_folder(const std::string& path) { checked(chdir(path.c_str())); }

std::string temporary_folder() { return environment_variable("TMPDIR").value_or("/tmp"); }

std::string make_temporary_folder() {
  std::string name = temporary_pattern();
  if (!mkdtemp(name.data())) throw IoError(last_system_error());
  return name;
}

Descriptor make_temporary_file() {
  std::string name = temporary_pattern();
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  unlink(name.c_str());
  return file;
}

bool is_program(const std::string& path) {
  std::error_code ignored;
  return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, ignored);
}

std::optional<std::string> find_program(const std::string& name) {
  const char* const variable = std::getenv("PATH");
  for (std::string_view rest = variable ? variable : "/usr/local/bin:/usr/bin"; !rest.empty();) {
    const fs::path folder = rest.substr(0, rest.find(':'));
    if (folder.is_absolute() && is_program(folder / name)) return folder / name;
    rest.remove_prefix(std::min(folder.native().size() + 1, rest.size()));
  }
  return std::nullopt;
}

}  // namespace onnxlint
