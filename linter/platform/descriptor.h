#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace onnxlint {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what `open` or the like returned. Throws `IoError` if that failed.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  /// Some file systems report a failed write only now. Throws `IoError`.
  void close();

 private:
  int number_ = -1;
};

/// What `errno` says.
std::string last_system_error();

/// Reads at most `size` bytes; none means the end. Throws `IoError`.
std::size_t read_some(int descriptor, char* into, std::size_t size);
/// Throws `IoError`.
void write_all(int descriptor, std::string_view bytes);

}  // namespace onnxlint
