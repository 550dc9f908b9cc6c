#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "linter/platform/descriptor.h"

namespace onnxlint {

/// Random access to a file or a string through a small window, so that what is skipped is never read.
/// It reads, since mapped pages would count as resident, and would raise SIGBUS if the file shrank.
class ByteSource {
 public:
  /// Opens a regular file. Throws `IoError`.
  static std::shared_ptr<ByteSource> open(const std::string& path);
  /// Reads the regular file behind `handle`, which stays the caller's. Throws `IoError`.
  static std::shared_ptr<ByteSource> duplicate(Handle handle);
  /// The same bytes through a window of their own. Throws `IoError`.
  static std::shared_ptr<ByteSource> for_other_thread(const std::shared_ptr<ByteSource>& source);

  explicit ByteSource(std::string content) : size_(content.size()), buffer_(std::move(content)), window_(buffer_) {}
  /// Throws `IoError` unless it is a regular file.
  explicit ByteSource(Descriptor file);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// The `length` bytes at `offset`, or fewer at the end. Valid until the next call. Throws `IoError`.
  std::string_view read(std::uint64_t offset, std::size_t length) {
    if (offset >= window_offset_ && offset - window_offset_ + length <= window_.size()) {
      return {window_.data() + (offset - window_offset_), length};
    }
    return move_window(offset, length);
  }

 private:
  std::string_view move_window(std::uint64_t offset, std::size_t length);

  Descriptor file_;
  std::uint64_t size_ = 0;
  std::uint64_t window_offset_ = 0;
  std::string buffer_;  // It never shrinks, since growing fills it with zeros.
  std::string_view window_;
};

}  // namespace onnxlint
