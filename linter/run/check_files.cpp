#include "linter/run/check_files.h"

#include <algorithm>

#include "linter/config/stated_rules.h"
#include "linter/engine/engine.h"
#include "linter/engine/plugin_failure.h"
#include "linter/progress/stopwatch.h"
#include "linter/run/model_jobs.h"
#include "linter/run/packing.h"
#include "linter/run/plugin_recovery.h"
#include "linter/run/unchecked.h"
#include "linter/run/unread_weights.h"
#include "linter/structure/analyses.h"
#include "linter/structure/shortfalls.h"

namespace onnxlint {
namespace {

using Checked = std::pair<FileReport, std::string>;  // With the description.

FileReport make_report(const Input& input, std::vector<Finding> findings) {
  seal(findings, input.stable_path);
  return {.path = input.path, .findings = std::move(findings)};
}

std::string check_model(const Model& model, const Input& input, const Settings& settings, const Catalogue& catalogue,
                        const Describe& describe) {
  stopwatch.switch_to(Timing::Kind::step, "finishing findings");
  Analyses analyses(model);
  std::vector<Finding> findings = lint(analyses, settings);
  std::ranges::move(account_for_unread_weights(analyses, settings, catalogue), std::back_inserter(findings));
  FileReport report = make_report(input, std::move(findings));
  std::ranges::copy(analyses.get<Shortfalls>().all(), std::back_inserter(report.skipped));
  if (!describe) return packing::pack(Checked(std::move(report), ""));
  stopwatch.switch_to(Timing::Kind::step, "describing the model");
  return packing::pack(Checked(std::move(report), describe(analyses, settings)));
}

Checked report_outcome(const ModelOutcome& outcome, const Input& input, const Catalogue& catalogue) {
  if (const auto* const bytes = std::get_if<std::string>(&outcome)) return packing::unpack<Checked>(*bytes);
  return {make_report(input, {finding_for(outcome, catalogue)}), ""};
}

bool skips_targets(const Settings& settings) {
  const auto checks_them = [](const RuleSettings& each) { return checks_targets(*each.rule); };
  return !settings.targets.empty() && std::ranges::none_of(settings.rules, checks_them);
}

bool skips_contract(const Settings& settings) {
  const auto checks_it = [](const RuleSettings& each) { return checks_contract(*each.rule); };
  return (settings.contract.inputs || settings.contract.outputs) && std::ranges::none_of(settings.rules, checks_it);
}

// What the settings leave out, and what they let fail the run.
void record_plan(FileReport& report, const FilePlan& plan, const Catalogue& catalogue) {
  const Settings& settings = plan.settings;
  if (settings.skip_weights)
    report.skipped.push_back({"weights", "the values of the weights (`--skip-weights`)", true});
  if (skips_targets(settings)) {
    report.skipped.push_back({"targets", "the targets, since no rule that checks them is selected", true});
  }
  if (skips_contract(settings)) {
    report.skipped.push_back({"contract", "the expected inputs and outputs, since `broken-contract` is off", true});
  }
  for (const Rule* rule : catalogue.rules) {
    const bool is_expected = rule->is_default() && !(rule->reads_weights && settings.skip_weights);
    if (is_expected && std::ranges::find(settings.rules, rule, &RuleSettings::rule) == settings.rules.end()) {
      report.rules_off.emplace_back(rule->id);
    }
  }
  report.fail_on = plan.fail_on.least;
}

}  // namespace

CheckResult check_files(std::span<const Input> inputs, const RunSetup& run, const Describe& describe) {
  std::vector<FilePlan> plans = run.plans(inputs);
  const ModelJob job = [&](const Model& model, std::size_t index) {
    return check_model(model, inputs[index], plans[index].settings, run.catalogue, describe);
  };
  std::vector<ModelOutcome> outcomes = run_on_models(inputs, plans, job, run.pool);

  CheckResult result;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const Input& input = inputs[index];
    const Settings& settings = plans[index].settings;
    const Attempt again = [&](const PluginNames& left_out) {
      const ModelJob rest = [&](const Model& model, std::size_t /*index*/) {
        return check_model(model, input, leave_out(left_out, settings), run.catalogue, describe);
      };
      return std::move(run_on_models({&input, 1}, {&plans[index], 1}, rest, {.workers = run.pool.workers}).front());
    };
    ModelOutcome outcome = std::move(outcomes[index]);  // Frees its bytes as we go.
    std::vector<Finding> plugin_failures = recover_from_plugins(outcome, settings, again);
    if (const auto* const failure = std::get_if<ReadFailure>(&outcome)) {
      result.failures.push_back(failure->message);
      continue;
    }
    auto [report, description] = report_outcome(outcome, input, run.catalogue);
    seal(plugin_failures, input.stable_path);
    report.findings.insert(report.findings.begin(), plugin_failures.begin(), plugin_failures.end());
    report.complete = std::ranges::none_of(report.findings, marks_incomplete);
    record_plan(report, plans[index], run.catalogue);

    result.files.push_back(std::move(report));
    result.descriptions.push_back(std::move(description));
    result.inputs.push_back(&input);
    result.plans.push_back(std::move(plans[index]));
  }
  return result;
}

}  // namespace onnxlint
