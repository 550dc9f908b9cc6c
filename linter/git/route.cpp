#include "linter/git/route.h"

#include <algorithm>
#include <deque>

#include "linter/platform/path.h"

namespace onnxlint::git {

std::vector<std::string_view> steps_to(std::string_view path) {
  std::vector<std::string_view> steps;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = path.find('/', end + 1);
    steps.push_back(path.substr(0, end));
  }
  return steps;
}

std::vector<std::string> route_to(const std::string& path) {
  std::vector<std::string> route;
  const fs::path whole(path);
  fs::path place;
  for (std::deque<fs::path> ahead(whole.begin(), whole.end()); !ahead.empty();) {
    const fs::path part = std::move(ahead.front());
    ahead.pop_front();
    if (part.empty() || part == ".") continue;
    place = part == ".." ? place.parent_path() : place / part;
    std::error_code is_no_link;
    const fs::path target = fs::read_symlink(place, is_no_link);
    if (is_no_link || route.size() == most_links) continue;
    route.push_back(place);
    place = place.parent_path();
    ahead.insert(ahead.begin(), target.begin(), target.end());
  }
  route.push_back(place);
  return route;
}

bool passes_through(std::span<const std::string> route, const std::set<std::string, std::less<>>& paths) {
  return std::ranges::any_of(route, [&](const std::string& name) {
    return std::ranges::any_of(steps_to(name), [&](std::string_view step) { return paths.contains(step); });
  });
}

}  // namespace onnxlint::git
