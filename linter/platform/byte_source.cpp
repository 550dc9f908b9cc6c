#include "linter/platform/byte_source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "linter/platform/descriptor.h"

namespace onnxlint {
namespace {

constexpr std::size_t smallest_window = 4 << 10;
constexpr std::size_t largest_window = 128 << 10;

std::shared_ptr<ByteSource> adopt(int descriptor) {
  if (descriptor < 0) throw IoError(last_system_error());
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor);
    throw IoError("Not a regular file");
  }
  return std::make_shared<ByteSource>(descriptor, static_cast<std::uint64_t>(status.st_size));
}

}  // namespace

std::shared_ptr<ByteSource> ByteSource::open(const std::string& path) {
  return adopt(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));  // Opening a pipe must not block.
}

std::shared_ptr<ByteSource> ByteSource::duplicate(int descriptor) {
  return adopt(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

std::shared_ptr<ByteSource> ByteSource::for_other_thread(const std::shared_ptr<ByteSource>& source) {
  return source->descriptor_ < 0 ? source : duplicate(source->descriptor_);  // A string's window never moves.
}

ByteSource::~ByteSource() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::string_view ByteSource::move_window(std::uint64_t offset, std::size_t length) {
  if (offset >= size_) return {};
  length = std::min<std::uint64_t>(length, size_ - offset);
  const std::uint64_t window_end = window_offset_ + window_.size();
  if (offset >= window_offset_ && offset + length <= window_end) {
    return std::string_view(window_).substr(offset - window_offset_, length);
  }

  // The window grows while reading goes straight on, and shrinks after a jump over weights.
  const bool goes_on = offset >= window_offset_ && offset <= window_end;
  const std::size_t ahead = goes_on ? std::clamp(2 * window_.size(), smallest_window, largest_window) : smallest_window;
  window_.resize(std::min<std::uint64_t>(std::max(length, ahead), size_ - offset));
  window_offset_ = offset;
  for (std::size_t filled = 0; filled < window_.size();) {
    const ssize_t got =
        pread(descriptor_, &window_[filled], window_.size() - filled, static_cast<off_t>(offset + filled));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) {
      window_.clear();
      throw IoError(got == 0 ? "The file shrank while it was being read" : last_system_error());
    }
    filled += static_cast<std::size_t>(got);
  }
  return std::string_view(window_).substr(0, length);
}

}  // namespace onnxlint
