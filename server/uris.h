#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace onnxlint::server {

/// The path that a URI of this scheme names, normalised. Absent for any other URI.
std::optional<std::string> path_in(std::string_view uri, std::string_view scheme = "file");
std::string uri_for(std::string_view path, std::string_view scheme = "file");
std::string percent_encoded(std::string_view text);

/// The workspace's folder, which is also the working directory. The client may know it by a path with links in it.
struct Root {
  std::string path;  ///< Empty if there is no workspace.

  [[nodiscard]] bool holds(const std::string& file) const;
  /// Takes a path from the working directory.
  [[nodiscard]] std::string absolute(const std::string& file) const;
  /// Leaves a file outside it as it is.
  [[nodiscard]] std::string relative(const std::string& file) const;
};

}  // namespace onnxlint::server
