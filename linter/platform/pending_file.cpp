#include "linter/platform/pending_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <sys/stat.h>
#include <cerrno>
#include <cstdio>
#include <random>

namespace onnxlint {
namespace {

constexpr std::size_t buffer_size = 256 << 10;
constexpr std::size_t largest_attribute = 64 << 10;  // Linux's limit, also on the list of their names.
constexpr const char* mark_attribute = "user.onnxlint.written";

FileVersion version_from(const struct stat& status) {
  return {status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

// An attribute outlives a write into its file, so it says which content it is about.
std::string mark_for(Output kind, const FileVersion& version) {
  return fmt::format("{} {} {}.{:09}", kind == Output::copy ? "copy" : "report", version.size, version.seconds,
                     version.nanoseconds);
}

int rename_with(unsigned flag, const std::string& from, const std::string& to) {
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), flag);
}

}  // namespace

FileVersion FileVersion::of(const std::string& path) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0 || lstat(path.c_str(), &status) == 0;
  return exists ? version_from(status) : FileVersion();
}

FileChanged::FileChanged(std::string_view path)
    : IoError(fmt::format("another program changed `{}` meanwhile", path)) {}

void mark_as(Output kind, const std::string& path, const FileVersion& version) {
  const std::string mark = mark_for(kind, version);
  setxattr(path.c_str(), mark_attribute, mark.data(), mark.size(), 0);
}

bool is_marked_as(Output kind, const std::string& path) {
  const std::string wanted = mark_for(kind, FileVersion::of(path));
  std::string found(wanted.size(), '\0');
  return getxattr(path.c_str(), mark_attribute, found.data(), found.size()) > 0 && found == wanted;
}

PendingFile::PendingFile(std::string folder) : folder_(std::move(folder)) {
  const bool can_be_linked = access("/proc/self/fd", X_OK) == 0;
  if (const int nameless = can_be_linked ? open(folder_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666) : -1;
      nameless >= 0) {
    file_ = Descriptor(nameless);
    return;
  }
  std::string name = temporary_name();
  file_ = Descriptor(open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  name_ = std::move(name);
}

PendingFile::~PendingFile() {
  if (!name_.empty()) unlink(name_.c_str());
}

std::string PendingFile::temporary_name() const {
  std::random_device chance;
  return fmt::format("{}/.onnxlint-{:08x}{:08x}.tmp", folder_, chance(), chance());
}

void PendingFile::write(std::string_view bytes) {
  size_ += bytes.size();
  if (buffer_.size() + bytes.size() <= buffer_size) {
    buffer_ += bytes;
    return;
  }
  flush();
  write_all(file_.get(), bytes);
}

void PendingFile::flush() {
  write_all(file_.get(), buffer_);
  buffer_.clear();
}

std::shared_ptr<ByteSource> PendingFile::read() {
  flush();
  return ByteSource::duplicate(file_.get());
}

void PendingFile::take_permissions_of(const std::string& path) const {
  struct stat old{};
  checked(stat(path.c_str(), &old));
  if (fchown(file_.get(), old.st_uid, old.st_gid) != 0) {
    [[maybe_unused]] const int status = fchown(file_.get(), static_cast<uid_t>(-1), old.st_gid);
  }
  std::string names(largest_attribute, '\0');
  std::string value(largest_attribute, '\0');
  const ssize_t length = listxattr(path.c_str(), names.data(), names.size());
  for (const char* name = names.data(); name - names.data() < length; name += std::string_view(name).size() + 1) {
    const ssize_t size = getxattr(path.c_str(), name, value.data(), value.size());
    if (size >= 0) fsetxattr(file_.get(), name, value.data(), static_cast<std::size_t>(size), 0);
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
  if (rename_with(RENAME_EXCHANGE, kept, path) == 0) {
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
    const std::string self = fmt::format("/proc/self/fd/{}", file_.get());
    checked(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW));
    name_ = std::move(name);
  }
  if (FileVersion::of(path) != replaced) throw FileChanged(path);

  // A file may arrive after any check, so the old one is swapped out and only then judged for good.
  const bool is_new = replaced == FileVersion();
  if (rename_with(is_new ? RENAME_NOREPLACE : RENAME_EXCHANGE, name_, path) != 0) {
    if (errno == EEXIST || errno == ENOENT) throw FileChanged(path);
    if (errno != EINVAL && errno != ENOSYS) throw IoError(last_system_error());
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
