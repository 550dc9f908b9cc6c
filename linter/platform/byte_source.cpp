#include "linter/platform/byte_source.h"

#include <algorithm>

#include "linter/platform/files.h"

namespace onnxlint {
namespace {

constexpr std::size_t smallest_window = 1 << 10;
constexpr std::size_t largest_window = 128 << 10;
constexpr std::size_t kept_behind = 128;

}  // namespace

ByteSource::ByteSource(Descriptor file) : file_(std::move(file)) {
  const std::optional<std::uint64_t> size = regular_size(file_.get());
  if (!size) throw IoError("Not a regular file");
  size_ = *size;
}

std::shared_ptr<ByteSource> ByteSource::open(const std::string& path) {
  return std::make_shared<ByteSource>(open_without_waiting(path));
}

std::shared_ptr<ByteSource> ByteSource::duplicate(Handle handle) {
  return std::make_shared<ByteSource>(Descriptor::duplicate(handle));
}

std::shared_ptr<ByteSource> ByteSource::for_other_thread(const std::shared_ptr<ByteSource>& source) {
  return source->file_.is_open() ? duplicate(source->file_.get()) : source;  // A string's window never moves.
}

std::string_view ByteSource::move_window(std::uint64_t offset, std::size_t length) {
  if (offset >= size_) return {};
  length = std::min<std::uint64_t>(length, size_ - offset);
  const std::uint64_t window_end = window_offset_ + window_.size();
  if (offset >= window_offset_ && offset + length <= window_end) {
    return window_.substr(offset - window_offset_, length);
  }

  // The window grows while reading goes on or skips little, and shrinks after a jump over weights.
  const bool goes_on = offset >= window_offset_ && offset <= window_end + smallest_window;
  const std::size_t ahead = goes_on ? std::clamp(2 * window_.size(), smallest_window, largest_window) : smallest_window;
  // A reader that passes twice over a small message must not seem to jump.
  const std::size_t behind = goes_on ? std::min<std::uint64_t>(offset, kept_behind) : 0;
  const std::size_t size = behind + std::min<std::uint64_t>(std::max(length, ahead), size_ - offset);
  offset -= behind;
  window_ = {};
  if (buffer_.size() < size) buffer_.resize(size);
  for (std::size_t filled = 0; filled < size;) {
    const std::size_t got = read_at(file_.get(), offset + filled, &buffer_[filled], size - filled);
    if (got == 0) throw IoError("The file shrank while it was being read");
    filled += got;
  }
  window_offset_ = offset;
  window_ = {buffer_.data(), size};
  return window_.substr(behind, length);
}

}  // namespace onnxlint
