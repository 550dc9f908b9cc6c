#include "reporters/sarif_strings.h"

#include <fmt/format.h>

#include <cctype>
#include "linter/platform/path.h"
#include "linter/text/plain_text.h"

namespace onnxlint::reporters {

std::string sarif_uri(std::string_view path) {
  const fs::path normal = fs::path(path).lexically_normal();
  const std::string text = normal.generic_string();
  // On Windows, `//server/share` or `C:/folder`.
  const bool has_drive = normal.is_absolute() && !text.starts_with('/');
  std::string uri = !normal.is_absolute()    ? ""
                    : has_drive              ? "file:///" + text.substr(0, 2)
                    : normal.has_root_name() ? "file:"
                                             : "file://";
  for (const char byte : text.substr(has_drive ? 2 : 0)) {
    const bool is_safe = std::isalnum(static_cast<unsigned char>(byte)) != 0 || contains("/-._~", {&byte, 1});
    uri += is_safe ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return uri;
}

std::string sarif_message(std::string_view text) {
  return replaced(text, {{"{", "{{"}, {"}", "}}"}, {"](", "]\\x28"}});
}

}  // namespace onnxlint::reporters
