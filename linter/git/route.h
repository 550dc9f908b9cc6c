#pragma once

// The names on which it depends what a path leads to. All paths are absolute.

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::git {

constexpr int most_links = 40;

/// `/a`, `/a/b` and `/a/b/c` for `/a/b/c`.
std::vector<std::string_view> steps_to(std::string_view path);

/// Each link that opening `path` would follow, and last the place that it comes to, whether or not that exists.
/// No name has a link among its folders.
std::vector<std::string> route_to(const std::string& path);

/// Whether a name of the route, or a folder around one, is among `paths`.
bool passes_through(std::span<const std::string> route, const std::set<std::string, std::less<>>& paths);

}  // namespace onnxlint::git
