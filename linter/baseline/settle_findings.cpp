#include "linter/baseline/settle_findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/baseline/misspelt_patterns.h"
#include "linter/model/wording.h"
#include "linter/platform/path.h"
#include "linter/run/acceptance.h"

namespace onnxlint {
namespace {

// The stale entries of the configuration or of the baseline.
class StaleReport {
 public:
  StaleReport(const std::string& file, const RunSetup& run, const Rule& rule)
      : absolute_path_(fs::absolute(file).lexically_normal()),
        stable_path_(fs::path(absolute_path_).lexically_relative(run.config.folder)),
        plan_(run.plan(absolute_path_)),
        report_{.path = file, .is_model = false},
        rule_(rule) {}

  [[nodiscard]] bool is_on(std::string_view id) const { return settings_of(id) != nullptr; }

  // Its rule must be on.
  Finding& add(Finding finding) {
    finding.severity = settings_of(finding.rule)->severity.value_or(finding.severity);
    return report_.findings.emplace_back(std::move(finding));
  }

  Finding& add(std::uint32_t line, std::string subject, std::string message, std::string help) {
    return add({.rule = std::string(rule_.id),
                .category = std::string(in_words(rule_.category)),
                .severity = rule_.severity,
                .message = std::move(message),
                .help = std::move(help),
                .location = {.line = line, .column = 1},
                .subject = std::move(subject)});
  }

  void append_to(CheckResult& result) && {
    seal(report_.findings, stable_path_);
    UsedAllows used;
    report_.allowed = drop_allowed(report_.findings, plan_, used);
    if (report_.findings.empty()) return;
    report_.fail_on = plan_.fail_on.least;
    result.files.push_back(std::move(report_));
    result.inputs.push_back(nullptr);
    result.plans.push_back(std::move(plan_));
    result.descriptions.emplace_back();
  }

 private:
  [[nodiscard]] const RuleSettings* settings_of(std::string_view id) const {
    const auto found =
        std::ranges::find(plan_.settings.rules, id, [](const RuleSettings& own) { return own.rule->id; });
    return found == plan_.settings.rules.end() ? nullptr : &*found;
  }

  std::string absolute_path_;
  std::string stable_path_;
  FilePlan plan_;
  FileReport report_;
  const Rule& rule_;
};

void judge(const Allow& allow, bool is_used, const Coverage& coverage, StaleReport& report) {
  const std::string id(allow.rule->id);
  const auto add = [&](std::string_view state, std::string help) {
    report.add(allow.line, id, fmt::format("the `[[allow]]` for `{}` {}", id, state), std::move(help))
        .notes.push_back("its reason: " + allow.reason);
  };
  if (has_expired(allow)) {
    if (!coverage.concerns(allow)) return;
    add("expired after " + allow.expires, is_used ? "mend what it accepted and delete it, or set a later `expires`"
                                                  : "delete it, or set a later `expires`");
  } else if (!is_used) {
    const Coverage::Reach reach = coverage.reach_of(allow);
    if (reach == Coverage::Reach::all_models)
      add("matches no finding", "delete it, so that the fault cannot come back unseen");
    if (reach == Coverage::Reach::no_such_file) add("matches no file", "correct its `path`, or delete it");
  }
}

void report_stale(const Baseline& baseline, const Coverage& coverage, StaleReport& report) {
  const std::string help = fmt::format("run `onnxlint baseline . --output {}` to drop it", baseline.file());
  std::string_view last_gone;
  for (const auto& [entry, is_model_gone] : baseline.stale(coverage)) {
    const FindingRecord& finding = entry->finding;
    if (!is_model_gone) {
      Finding& added = report.add(
          entry->line, fmt::format("{} {} {}", entry->path, finding.rule, finding.subject),
          fmt::format("{} no longer has this `{}` finding of the baseline", quote(entry->path), finding.rule), help);
      if (!finding.message.empty()) added.notes.push_back("it was: " + finding.message);
    } else if (std::exchange(last_gone, entry->path) != entry->path) {
      report.add(entry->line, entry->path,
                 fmt::format("the baseline has findings for {}, which does not exist", quote(entry->path)), help);
    }
  }
}

}  // namespace

void settle_findings(CheckResult& result, Baseline* baseline, const std::vector<std::string>& searched_folders,
                     const RunSetup& run, const Rule& unused_allow, std::vector<Finding> of_config) {
  if (!baseline && run.config.file.empty()) return;
  const Coverage coverage(result, searched_folders, run);
  std::ranges::move(misspelt_patterns(run.config, result.inputs, coverage), std::back_inserter(result.failures));
  const UsedAllows used = accept_findings(result);
  if (baseline) baseline->apply(result, run.catalogue);

  if (!run.config.allows.empty() || !of_config.empty()) {
    StaleReport report(run.config.file, run, unused_allow);
    for (Finding& finding : of_config) {
      if (report.is_on(finding.rule)) report.add(std::move(finding));
    }
    if (report.is_on(unused_allow.id)) {
      for (const Allow& allow : run.config.allows) judge(allow, used.contains(&allow), coverage, report);
    }
    std::move(report).append_to(result);
  }
  if (!baseline) return;
  if (StaleReport report(baseline->file(), run, unused_allow); report.is_on(unused_allow.id)) {
    report_stale(*baseline, coverage, report);
    std::move(report).append_to(result);
  }
}

}  // namespace onnxlint
