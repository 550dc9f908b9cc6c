#include "reporters/positions.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "linter/platform/path.h"
#include "linter/text/printable.h"
#include "reporters/finding_wording.h"

namespace onnxlint::reporters {

std::vector<Positioned> positioned(const Run& run) {
  std::vector<Positioned> all;
  for (const FileReport& file : run.files) {
    std::uint32_t spare_column = 0;
    for (const Finding& finding : file.findings) {
      const Location& at = finding.location;
      if (points_at_source(finding)) {
        all.push_back({&file, &finding, finding.source->path, finding.source->line, finding.source->column});
      } else if (at.line > 0) {
        all.push_back({&file, &finding, file.path, at.line, std::max(at.column, 1U)});
      } else {
        all.push_back({&file, &finding, file.path, 1, ++spare_column});
      }
    }
  }

  using Key = std::tuple<std::uint32_t, std::string_view, std::string_view>;
  std::map<Key, std::vector<Positioned*>> by_line;
  for (Positioned& each : all) by_line[{each.line, each.finding->rule, each.path}].push_back(&each);
  for (auto& [key, sharing] : by_line) {
    std::ranges::stable_sort(sharing, {}, &Positioned::column);
    for (std::size_t i = 1; i < sharing.size(); ++i) {
      sharing[i]->column = std::max(sharing[i]->column, sharing[i - 1]->column + 1);
    }
  }
  return all;
}

std::vector<Positioned> worst_first(const Run& run) {
  std::vector<Positioned> all = positioned(run);
  std::ranges::stable_sort(all, std::greater(), [](const Positioned& each) { return each.finding->severity; });
  return all;
}

std::string repository_path(std::string_view path) {
  fs::path normal = fs::path(path).lexically_normal();
  if (std::error_code ignored; normal.is_absolute()) {
    fs::path relative = normal.lexically_relative(fs::current_path(ignored));
    if (!relative.empty() && *relative.begin() != "..") normal = std::move(relative);
  }
  return printable(normal.generic_string());
}

}  // namespace onnxlint::reporters
