#include "server/uris.h"

#include <fmt/format.h>

#include <charconv>

#include "linter/platform/path.h"
#include "linter/project/find_inputs.h"
#include "linter/text/characters.h"
#include "linter/text/plain_text.h"

namespace onnxlint::server {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* const digits = text.data() + at + 1;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return decoded;
}

std::string normal_path(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return (normal.has_filename() ? normal : normal.parent_path()).generic_string();
}

}  // namespace

std::optional<std::string> path_in(std::string_view uri, std::string_view scheme) {
  if (!uri.starts_with(scheme) || !has_at(uri, scheme.size(), ":/")) return std::nullopt;
  std::string path = percent_decoded(uri.substr(0, uri.find_first_of("?#")).substr(scheme.size() + 1));
  for (const std::string_view local : {"///", "//localhost/"}) {
    if (path.starts_with(local)) path.erase(0, local.size() - 1);
  }
  if (path.find('\0') != std::string::npos) return std::nullopt;
  const fs::path with_drive = path.substr(1);
  return normal_path(with_drive.has_root_name() ? with_drive : fs::path(path));
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char byte : text) {
    const bool is_plain = is_ascii_alnum(byte) || contains("/-._~", {&byte, 1});
    encoded += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return encoded;
}

std::string uri_for(std::string_view path, std::string_view scheme) {
  const std::string_view slashes = path.starts_with("//") ? "" : path.starts_with('/') ? "//" : "///";
  return fmt::format("{}:{}{}", scheme, slashes, percent_encoded(path));
}

bool Root::holds(const std::string& file) const { return !path.empty() && is_within(file, path); }

std::string Root::absolute(const std::string& file) const {
  const fs::path given = fs::path(file).lexically_normal();
  const fs::path real = fs::current_path();
  std::string resolved = normal_path(real / given);
  if (path.empty() || !is_within(resolved, normal_path(real))) return resolved;
  return normal_path(path / fs::path(resolved).lexically_relative(normal_path(real)));
}

std::string Root::relative(const std::string& file) const {
  return holds(file) ? fs::path(file).lexically_relative(path).generic_string() : file;
}

}  // namespace onnxlint::server
