#include "linter/platform/pending_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "linter/platform/posix/dialect.h"

namespace onnxlint {
namespace {

using dialect::Renaming;

constexpr std::size_t largest_attribute = 64 << 10;  // Linux's limit, also on the list of their names.
constexpr const char* mark_attribute = "user.onnxlint.written";

FileVersion version_from(const struct stat& status) {
  const timespec written = dialect::time_written(status);
  return {static_cast<std::uint64_t>(status.st_dev), status.st_ino, status.st_size, written.tv_sec, written.tv_nsec};
}

}  // namespace

FileVersion FileVersion::of(const std::string& path) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0 || lstat(path.c_str(), &status) == 0;
  return exists ? version_from(status) : FileVersion();
}

void write_mark(const std::string& path, std::string_view mark) { dialect::set_attribute(path, mark_attribute, mark); }

std::string read_mark(const std::string& path) {
  std::string mark(largest_attribute, '\0');
  mark.resize(static_cast<std::size_t>(std::max<ssize_t>(dialect::get_attribute(path, mark_attribute, mark), 0)));
  return mark;
}

PendingFile::PendingFile(std::string folder) : folder_(std::move(folder)), file_(dialect::open_nameless(folder_)) {
  if (file_.is_open()) return;
  std::string name = temporary_name();
  file_ = Descriptor(open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  name_ = std::move(name);
}

PendingFile::~PendingFile() {
  if (!name_.empty()) unlink(name_.c_str());
}

void PendingFile::append(std::string_view bytes) { write_all(file_.get(), bytes); }

void PendingFile::take_permissions_of(const std::string& path) const {
  struct stat old{};
  checked(stat(path.c_str(), &old));
  if (fchown(file_.get(), old.st_uid, old.st_gid) != 0) {
    [[maybe_unused]] const int status = fchown(file_.get(), static_cast<uid_t>(-1), old.st_gid);
  }
  std::string names(largest_attribute, '\0');
  std::string value(largest_attribute, '\0');
  const ssize_t length = dialect::list_attributes(path, names);
  for (const char* name = names.data(); name - names.data() < length; name += std::string_view(name).size() + 1) {
    const ssize_t size = dialect::get_attribute(path, name, value);
    if (size >= 0) dialect::set_attribute(file_.get(), name, {value.data(), static_cast<std::size_t>(size)});
  }
  checked(fchmod(file_.get(), old.st_mode & 07777U));
}

void PendingFile::keep_as_private_as(const std::string& path) const {
  struct stat own{};
  struct stat other{};
  if (stat(path.c_str(), &other) != 0) return;
  checked(fstat(file_.get(), &own));
  if (const mode_t mode = own.st_mode & (other.st_mode | S_IRWXU); mode != own.st_mode)
    checked(fchmod(file_.get(), mode & 0777U));
}

FileVersion PendingFile::version() const {
  struct stat status{};
  checked(fstat(file_.get(), &status));
  return version_from(status);
}

void PendingFile::sync() {
  flush();
  checked(fsync(file_.get()));
}

// The temporary name holds another program's file, which must not be deleted with it.
void PendingFile::give_back(const std::string& path) {
  const std::string kept = std::exchange(name_, "");
  if (dialect::rename(Renaming::exchange, kept, path) == 0) {
    if (FileVersion::of(kept) == version()) {
      name_ = kept;
      return;
    }
    if (std::rename(kept.c_str(), path.c_str()) == 0) return;  // A still newer one had come.
  }
  throw IoError(fmt::format("another program wrote `{}` meanwhile, and its file is now `{}`", path, kept));
}

void PendingFile::publish(const std::string& path, const FileVersion& replaced) {
  sync();
  if (name_.empty()) {
    std::string name = temporary_name();
    checked(dialect::name_file(file_.get(), name));
    name_ = std::move(name);
  }
  if (FileVersion::of(path) != replaced) throw FileChanged(path);

  // A file may arrive after any check, so the old one is swapped out and only then judged for good.
  const bool is_new = replaced == FileVersion();
  if (dialect::rename(is_new ? Renaming::unless_taken : Renaming::exchange, name_, path) != 0) {
    if (errno == EEXIST || errno == ENOENT) throw FileChanged(path);
    if (errno != EINVAL && errno != ENOSYS && errno != ENOTSUP) throw IoError(last_system_error());
    checked(std::rename(name_.c_str(), path.c_str()));  // NFS has no other kind.
  } else if (!is_new && FileVersion::of(name_) != replaced) {
    give_back(path);
    throw FileChanged(path);
  } else if (!is_new) {
    unlink(name_.c_str());
  }
  name_.clear();
}

}  // namespace onnxlint
