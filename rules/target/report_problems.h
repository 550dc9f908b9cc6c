#pragma once

#include <algorithm>
#include <set>

#include "linter/engine/context.h"
#include "linter/targets/assessment.h"
#include "linter/targets/explain.h"
#include "rules/target/ir_version.h"
#include "rules/target/mends.h"

namespace onnxlint::rules {

/// Reports each target's problems of one kind.
template <targets::ProblemKind Kind>
void report_problems(const Model& /*model*/, Context& context) {
  const Settings& settings = context.settings();
  if (settings.targets.empty()) return;
  const auto is_on = [&](Category category) {
    return std::ranges::any_of(settings.rules, [&](const RuleSettings& on) { return on.rule->category == category; });
  };
  const bool others_report_faults = is_on(Category::opset) && is_on(Category::validity);
  std::set<std::string> said;  // A target may be named twice, or be another's fallback.
  for (const auto& target : settings.targets) {
    for (const targets::Problem& problem : context.get<targets::Assessments>().of(*target)) {
      if (problem.kind != Kind || (problem.is_invalid && others_report_faults)) continue;
      if (!said.insert(problem.message).second) continue;
      Report report = context.report(problem.site, "{}", problem.message);
      report.subject(problem.subject).help("{}", problem.help);
      // How the fault is known is no part of it, so a baseline leaves that note out.
      report.gist("{}", problem.message);
      for (const std::string& note : problem.notes) report.note("{}", note).gist("{}", note);
      report.note("{}", targets::basis_note(*target));
      if (!context.rule().manual.fix.empty()) offer_mend(report, problem, context);
      if (problem.lower_ir_version) offer_ir_version(report, *problem.lower_ir_version, context);
      if (!problem.is_certain) report.lower_to(Severity::warning);
    }
  }
}

}  // namespace onnxlint::rules
