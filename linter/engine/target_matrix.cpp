#include "linter/engine/target_matrix.h"

#include <algorithm>

#include "linter/cost/cost.h"
#include "linter/engine/engine.h"
#include "linter/engine/locate.h"
#include "linter/targets/assessment.h"

namespace onnxlint::targets {
namespace {

Status status_of(const Problem& problem) {
  if (problem.blocks()) return Status::unsupported;
  return problem.kind == ProblemKind::fallback ? Status::fallback : Status::unknown;
}

Verdict own_verdict(const Target& target, Analyses& analyses) {
  const std::vector<Problem> problems = assess(target, analyses);
  if (problems.empty()) return {.target = &target};
  const Problem& worst = *std::ranges::max_element(
      problems, {}, [](const Problem& problem) { return std::pair(status_of(problem), problem.is_certain); });
  return {.target = &target,
          .status = status_of(worst),
          .is_certain = worst.is_certain,
          .reason = {.rule = std::string(in_words(worst.kind)),
                     .message = worst.message,
                     .help = worst.help,
                     .location = locate(analyses.model(), worst.site)},
          .further_reasons = static_cast<std::size_t>(std::ranges::count(problems, status_of(worst), status_of)) - 1};
}

Verdict verdict_of(const Target& target, Analyses& analyses, const std::vector<Finding>& faults) {
  if (faults.empty()) return own_verdict(target, analyses);
  Verdict verdict{
      .target = &target, .status = Status::unsupported, .reason = faults.front(), .further_reasons = faults.size() - 1};
  const std::optional<std::vector<std::string>>& tolerated = target.profile->tolerates;
  if (!tolerated) return verdict;
  // A target that does not validate may get past any fault.
  if (Verdict own = own_verdict(target, analyses); own.status == Status::unsupported) return own;
  const auto grave = std::ranges::find_if(
      faults, [&](const Finding& fault) { return std::ranges::count(*tolerated, fault.rule) == 0; });
  if (grave == faults.end()) {
    verdict.status = Status::unknown;
  } else {
    verdict.is_certain = false;
    verdict.reason = *grave;
  }
  return verdict;
}

}  // namespace

Matrix matrix_of(const Model& model, const Targets& targets, const Settings& validity, const Target& runtime) {
  std::vector<Finding> faults = lint(model, validity);
  std::erase_if(faults, [](const Finding& finding) { return finding.severity != Severity::error; });
  seal(faults, "");

  Analyses analyses(model);
  Matrix matrix;
  for (const auto& target : targets) {
    Verdict& verdict = matrix.verdicts.emplace_back(verdict_of(*target, analyses, faults));
    if (target->fallback() && faults.empty() && !verdict.fails())
      verdict.partition = partition_of(*target, analyses, analyses.get<Cost>());
  }
  for (Target release{runtime.profile}; faults.empty() && release.release < runtime.profile->releases.size();
       ++release.release) {
    if (std::ranges::none_of(assess(release, analyses), &Problem::blocks)) {
      matrix.oldest_runtime = release.release_name();
      break;
    }
  }
  return matrix;
}

}  // namespace onnxlint::targets
