#include "reporters/tally.h"

#include <algorithm>

#include "linter/model/wording.h"
#include "linter/text/printable.h"

namespace onnxlint::reporters {

Tally tally(const Run& run) {
  Tally total{.unchanged = run.unchanged, .failures = run.failures.size(), .config = printable(run.config)};
  for (const FileReport& file : run.files) {
    if (file.is_model) ++total.files;
    total.allowed += file.allowed;
    total.baselined += file.baselined;
    total.fixed += file.fixed.size();
    if (!file.complete) ++total.incomplete_files;
    total.rules_off.insert(file.rules_off.begin(), file.rules_off.end());
    for (const Omission& omission : file.skipped) {
      Tally::Omitted& omitted = total.skipped[printable(omission.words)];
      if (++omitted.files == 1 && !omission.is_chosen) omitted.first_path = printable(file.path);
      total.falls_short = total.falls_short || !omission.is_chosen;
    }
    for (const Finding& finding : file.findings) {
      if (finding.severity == Severity::error) ++total.errors;
      if (finding.severity == Severity::warning) ++total.warnings;
      if (finding.severity == Severity::note) ++total.notes;
      if (file.is_failed_by(finding)) ++total.failing;
      if (finding.fix) ++(finding.fix->is_safe ? total.fixable : total.unsafely_fixable);
    }
  }
  total.are_off_everywhere = std::ranges::all_of(run.files, [&](const FileReport& file) {
    return !file.is_model || file.rules_off.size() == total.rules_off.size();
  });
  total.complete = !total.lacks_models() && total.failures == 0 && total.incomplete_files == 0;
  return total;
}

Tally tally(const FileReport& file) { return tally(Run{.files = {&file, 1}}); }

std::string Tally::counts(Painter painter) const {
  std::vector<std::string> found;
  for (const auto& [count, severity] :
       {std::pair{errors, Severity::error}, {warnings, Severity::warning}, {notes, Severity::note}}) {
    if (count > 0) found.push_back(painter.paint(count_of(count, in_words(severity)), styles::of(severity)));
  }
  if (found.empty()) {
    const std::string_view clean = baselined > 0 ? "no new findings" : "no findings";
    found.push_back(complete && !falls_short ? painter.paint(clean, styles::success)
                                             : "nothing found in what was checked");
  }
  std::vector<std::string> accepted;
  if (allowed > 0) accepted.push_back(fmt::format("{} allowed", allowed));
  if (baselined > 0) accepted.push_back(fmt::format("{} in the baseline", baselined));
  if (unchanged > 0U) accepted.push_back(fmt::format("{} unchanged", count_of(*unchanged, "file")));
  return accepted.empty() ? listed(found) : fmt::format("{} ({})", listed(found), separated(accepted, ", "));
}

std::string Tally::summary(Painter painter) const {
  if (files == 0 && errors + warnings + notes == 0) return fmt::format("No model changed ({} unchanged)", *unchanged);
  return fmt::format("Linted {}: {}{}{}", count_of(files, "file"), counts(painter), rules_off.empty() ? "" : ". ",
                     rules_remark());
}

std::string Tally::rules_remark() const {
  if (rules_off.empty()) return {};
  return fmt::format("{} off{}", count_of(rules_off.size(), "default rule is", "default rules are"),
                     are_off_everywhere ? "" : " for some or all files");
}

std::string Tally::config_remark() const {
  return fmt::format("read the configuration `{}`{}{}", config, rules_off.empty() ? "" : "; ", rules_remark());
}

std::string Tally::threshold_remark() const {
  if (!complete || (failing > 0) == (errors + warnings > 0)) return {};
  return failing > 0 ? "The check fails, since `fail-on` includes notes."
                     : "The check passes, since no finding reaches the level of `fail-on`.";
}

std::vector<std::string> Tally::fix_remarks() const {
  std::vector<std::string> lines;
  if (fixed > 0) lines.push_back(fmt::format("Fixed {}.", count_of(fixed, "finding")));
  if (fixable > 0) {
    const std::string more =
        unsafely_fixable > 0 ? fmt::format(", and {} more with `--unsafe-fixes`", unsafely_fixable) : "";
    lines.push_back(fmt::format("{} can be fixed with `--fix`{}.", fixable, more));
  } else if (unsafely_fixable > 0) {
    lines.push_back(fmt::format("{} can be fixed with `--fix --unsafe-fixes`.", unsafely_fixable));
  }
  return lines;
}

std::vector<std::string> Tally::omissions() const {
  std::vector<std::string> lines;
  lines.reserve(skipped.size());
  for (const auto& [words, omitted] : skipped) {
    std::string where = count_of(omitted.files, "file");
    if (!omitted.first_path.empty()) {
      where = fmt::format("`{}`", omitted.first_path);
      if (omitted.files > 1) where += " and " + count_of(omitted.files - 1, "more file");
    }
    lines.push_back(fmt::format("not checked{}: {}", omitted.files < files ? " in " + where : "", words));
  }
  return lines;
}

std::string Tally::gaps() const {
  std::vector<std::string> parts;
  if (lacks_models()) parts.emplace_back("no model was linted");
  if (incomplete_files > 0)
    parts.push_back(count_of(incomplete_files, "file was", "files were") + " not fully checked");
  if (failures > 0) parts.push_back(count_of(failures, "path") + " could not be checked");
  return parts.empty() ? "" : "the run is incomplete: " + listed(parts);
}

std::vector<std::string> run_errors(const Run& run) {
  if (run.failures.empty() && tally(run).lacks_models()) return {"no model was linted"};
  return {run.failures.begin(), run.failures.end()};
}

std::vector<std::string> skipped_checks(const FileReport& file) {
  std::vector<std::string> checks;
  for (const Omission& omission : file.skipped) {
    if (std::ranges::find(checks, omission.check) == checks.end()) checks.push_back(omission.check);
  }
  return checks;
}

std::string baseline_remark(std::uint64_t baselined) {
  return count_of(baselined, "finding is", "findings are") + " in the baseline";
}

}  // namespace onnxlint::reporters
