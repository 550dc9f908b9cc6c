#include "server/framing.h"

#include <fmt/format.h>

#include "linter/platform/descriptor.h"
#include "linter/text/plain_text.h"
#include "linter/text/spelling.h"

namespace onnxlint::server {
namespace {

constexpr std::string_view header_end = "\r\n\r\n";
constexpr std::size_t longest_header = 64 << 10;
// Room for the largest text model with its escapes.
constexpr std::size_t longest_body = std::size_t{512} << 20U;

// The field need not start a line: what is left of a message with a wrong length may come before it.
std::optional<std::size_t> body_length(std::string_view header) {
  constexpr std::string_view field = "content-length:";
  const std::size_t at = lower_case(header).rfind(field);
  if (at == std::string::npos) return std::nullopt;
  const std::string_view rest = header.substr(at + field.size());
  const auto length = number_in<std::size_t>(trimmed(rest.substr(0, rest.find('\r'))));
  return length <= longest_body ? length : std::nullopt;
}

}  // namespace

bool FrameReader::read_more() {
  constexpr std::size_t step = 64 << 10;
  const std::size_t held = buffer_.size();
  buffer_.resize(held + step);
  buffer_.resize(held + read_some(standard_input, &buffer_[held], step));
  return buffer_.size() > held;
}

std::optional<std::string> FrameReader::next() {
  std::size_t end = 0;
  while ((end = buffer_.find(header_end)) == std::string::npos) {
    if (buffer_.size() > 2 * longest_header) buffer_.erase(0, buffer_.size() - longest_header);
    if (!read_more()) return std::nullopt;
  }
  const std::size_t length = body_length(std::string_view(buffer_).substr(0, end)).value_or(0);
  buffer_.erase(0, end + header_end.size());
  while (buffer_.size() < length) {
    if (!read_more()) return std::nullopt;
  }
  std::string body = buffer_.substr(0, length);
  buffer_.erase(0, length);
  return body;
}

void write_frame(std::string_view body) {
  write_all(standard_output, fmt::format("Content-Length: {}{}{}", body.size(), header_end, body));
}

}  // namespace onnxlint::server
