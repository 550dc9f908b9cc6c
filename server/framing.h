#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace onnxlint::server {

/// Cuts standard input into the bodies of messages.
class FrameReader {
 public:
  /// Waits for the next, and is absent at the end. A header that gives no usable length yields an empty body, which is
  /// no JSON, and reading goes on at the next header. Throws `IoError`.
  std::optional<std::string> next();

 private:
  bool read_more();

  std::string buffer_;
};

/// To standard output. Throws `IoError`.
void write_frame(std::string_view body);

}  // namespace onnxlint::server
