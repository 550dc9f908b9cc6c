#include <algorithm>
#include <iterator>

#include "reporters/diff/diff_views.h"
#include "reporters/formats.h"

namespace onnxlint::views {

std::string diff_github(const DiffResult& result, DiffStyle style) {
  std::vector<FileReport> files;
  for (const ModelDiff& diff : result.models) {
    FileReport& file = files.emplace_back(FileReport{.path = diff.path,
                                                     .findings = diff.breaking,
                                                     .allowed = diff.allowed,
                                                     .baselined = diff.baselined,
                                                     .fail_on = diff.fail_on});
    if (result.new_findings_fail) std::ranges::copy(diff.new_findings, std::back_inserter(file.findings));
  }
  return reporters::render_github({.files = files,
                                   .failures = result.failures,
                                   .fold = style.fold,
                                   .unchanged = result.unchanged,
                                   .config = result.config});
}

}  // namespace onnxlint::views
