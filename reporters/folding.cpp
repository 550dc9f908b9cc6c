#include "reporters/folding.h"

#include <map>
#include <utility>

namespace onnxlint::reporters {
namespace {

struct Series {
  std::size_t length = 0;
  std::size_t seen = 0;

  // Nothing if the next member is left out; else how many are left out after it.
  std::optional<std::size_t> next(bool fold, std::size_t kept = kept_of_a_series) {
    constexpr std::size_t too_few_to_hide = 2;
    if (!fold || length <= kept + too_few_to_hide || ++seen < kept) return 0;
    return seen == kept ? std::optional(length - seen) : std::nullopt;
  }
};

}  // namespace

std::vector<Shown> shown_findings(const FileReport& file, bool fold, std::size_t kept) {
  std::map<std::pair<std::string_view, Severity>, Series> series;
  for (const Finding& finding : file.findings) ++series[{finding.rule, finding.severity}].length;
  std::vector<Shown> shown;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (const Finding& finding : file.findings) {
      if (finding.severity != severity) continue;
      if (const auto folded = series[{finding.rule, severity}].next(fold, kept)) shown.push_back({&finding, *folded});
    }
  }
  return shown;
}

std::vector<ShownFix> shown_fixes(const FileReport& file, bool fold) {
  std::map<std::pair<std::string_view, bool>, Series> series;
  for (const AppliedFix& applied : file.fixed) ++series[{applied.rule, applied.fix.is_safe}].length;
  std::vector<ShownFix> shown;
  for (const AppliedFix& applied : file.fixed) {
    const bool is_safe = applied.fix.is_safe;
    if (const auto folded = series[{applied.rule, is_safe}].next(fold && is_safe)) shown.push_back({&applied, *folded});
  }
  return shown;
}

}  // namespace onnxlint::reporters
