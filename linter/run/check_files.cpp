#include "linter/run/check_files.h"

#include <algorithm>

#include "linter/config/stated_rules.h"
#include "linter/engine/engine.h"
#include "linter/engine/plugin_failure.h"
#include "linter/engine/range_premises.h"
#include "linter/run/plugin_recovery.h"
#include "linter/run/unchecked.h"
#include "linter/run/unread_weights.h"
#include "linter/structure/analyses.h"
#include "linter/structure/shortfalls.h"

namespace onnxlint {
namespace {

FileReport make_report(const Input& input, std::vector<Finding> findings) {
  seal(findings, input.stable_path);
  return {.path = input.path, .findings = std::move(findings)};
}

// What the settings leave out, and what they let fail the run.
void record_plan(FileReport& report, const FilePlan& plan, const Catalogue& catalogue) {
  const Settings& settings = plan.settings;
  const auto has_rule = [&](auto checks) {
    return std::ranges::any_of(settings.rules, [&](const RuleSettings& each) { return checks(*each.rule); });
  };
  if (settings.skip_weights)
    report.skipped.push_back({"weights", "the values of the weights (`--skip-weights`)", true});
  if (!settings.targets.empty() && !has_rule(checks_targets)) {
    report.skipped.push_back({"targets", "the targets, since no rule that checks them is selected", true});
  }
  if (settings.contract.dims && !has_rule(checks_contract))
    report.skipped.push_back({"contract", "the sizes in `dims`, since `broken-contract` is off", true});
  if ((settings.contract.inputs || settings.contract.outputs) && !has_rule(checks_contract)) {
    report.skipped.push_back({"contract", "the expected inputs and outputs, since `broken-contract` is off", true});
  }
  if (settings.contract.budget && !has_rule(checks_budget))
    report.skipped.push_back({"budget", "the budget, since `over-budget` is off", true});
  if (settings.contract.ranges && !has_rule(checks_contract)) {
    report.skipped.push_back({"contract", "the names in `ranges`, since `broken-contract` is off", true});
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

Checked check_model(const Subject& subject, const PluginNames& left_out, Describe describe, Prepare prepare) {
  const auto& [model, input, run] = subject;
  Stopwatch& stopwatch = model.progress->stopwatch;
  stopwatch.switch_to(Timing::Kind::step, "finishing findings");
  Settings settings = run.plan(input.absolute_path).settings;
  std::erase_if(settings.rules,
                [&](const RuleSettings& each) { return std::ranges::count(left_out, each.rule->plugin) > 0; });
  std::optional<CustomDomains> muted;
  if (!left_out.empty()) attach(model, &muted.emplace(run.domains, left_out), model.progress);

  Analyses analyses(model);
  if (prepare) prepare(analyses, settings);
  if (input.was_fixed && std::exchange(settings.measured, nullptr)) {
    analyses.get<Shortfalls>().add("measured", "the measured ranges, which are those of the model before it was fixed");
  }
  require_fit_measurements(analyses, settings);
  std::vector<Finding> findings = lint(analyses, settings);
  std::ranges::move(account_for_unread_weights(analyses, settings, run.catalogue), std::back_inserter(findings));
  FileReport report = make_report(input, std::move(findings));
  std::ranges::copy(analyses.get<Shortfalls>().all(), std::back_inserter(report.skipped));
  if (!describe) return {std::move(report)};
  stopwatch.switch_to(Timing::Kind::step, "describing the model");
  return {std::move(report), describe(analyses, settings)};
}

const CheckJob check_job("check", check_and<nullptr>);

CheckResult check_files(std::span<const Input> inputs, const RunSetup& run, const CheckJob& job, const Watch& watch) {
  std::vector<FilePlan> plans;
  std::vector<Order> orders;
  for (const Input& input : inputs) {
    orders.push_back(CheckJob::order(input, {}, plans.emplace_back(run.plan(input.absolute_path)).limits));
  }
  std::vector<CheckJob::Outcome> outcomes = job.run(orders, run, watch);

  CheckResult result;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const Input& input = inputs[index];
    const Attempt again = [&](const PluginNames& left_out) {
      const std::array order{CheckJob::order(input, left_out, plans[index].limits)};
      return std::move(job.run(order, run, {watch.stop}).front());
    };
    CheckJob::Outcome& outcome = outcomes[index];
    std::vector<Finding> plugin_failures = recover_from_plugins(outcome, plans[index].settings, run.domains, again);
    if (const auto* const failure = std::get_if<ReadFailure>(&outcome.failure)) {
      result.failures.push_back(failure->message);
      continue;
    }
    if (!outcome.result) outcome.result = {make_report(input, {finding_for(outcome.failure, run)})};
    auto& [report, description] = *outcome.result;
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
