#include "reporters/sarif_strings.h"

#include <fmt/format.h>

#include <cctype>
#include <filesystem>
#include "linter/text/plain_text.h"

namespace onnxlint::reporters {

std::string sarif_uri(std::string_view path) {
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  std::string uri = normal.is_absolute() ? "file://" : "";
  for (const char byte : normal.generic_string()) {
    const bool is_safe = std::isalnum(static_cast<unsigned char>(byte)) != 0 || contains("/-._~", {&byte, 1});
    uri += is_safe ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return uri;
}

std::string sarif_message(std::string_view text) {
  return replaced(text, {{"{", "{{"}, {"}", "}}"}, {"](", "]\\x28"}});
}

}  // namespace onnxlint::reporters
