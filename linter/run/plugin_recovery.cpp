#include "linter/run/plugin_recovery.h"

#include <algorithm>

#include "linter/engine/plugin_failure.h"
#include "linter/model/wording.h"
#include "linter/ops/custom_operators.h"
#include "linter/run/unchecked.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

// A callback of a plugin.
struct Suspect {
  std::string_view plugin;
  std::string_view activity;
  bool is_rule = false;

  [[nodiscard]] bool was_running(const Death& death) const {
    return activity.substr(0, sizeof(LastWords::activity) - 1) == death.activity;
  }
};

std::vector<Suspect> suspects_among(std::span<const Rule* const> rules, const CustomDomains& domains) {
  std::vector<Suspect> suspects;
  for (const Rule* rule : rules) {
    if (!rule->plugin.empty()) suspects.push_back({rule->plugin, rule->id, true});
  }
  for (const CustomDomain& domain : domains.all()) {
    for (const CustomOperator& op : domain.operators) {
      if (op.infer) suspects.push_back({op.plugin, op.activity});
    }
  }
  return suspects;
}

PluginNames plugins_of(const std::vector<Suspect>& suspects) {
  PluginNames names;
  for (const Suspect& suspect : suspects) {
    if (std::ranges::count(names, suspect.plugin) == 0) names.emplace_back(suspect.plugin);
  }
  return names;
}

Finding blame(std::string_view plugin, const Stopped& stopped, const Suspect* running) {
  const Death& death = stopped.death;
  std::string what = death.cause == CauseOfDeath::exception ? "failed" : what_happened(death, stopped.limits);
  if (running) {
    what += " while " + (running->is_rule ? "checking " + quote(running->activity) : std::string(running->activity));
    if (!stopped.node.empty()) what += ", at " + stopped.node;
  } else {
    what = "is the likely reason that the analysis " + what;
  }
  if (!death.exception.empty()) what += ": " + death.exception;

  Finding finding = plugin_failure(plugin, what);
  if (running) finding.location = stopped.location;
  if (death.cause == CauseOfDeath::time_limit) finding.help += "; if it is just slow, raise `--time-limit`";
  return finding;
}

PluginNames joined(PluginNames some, const PluginNames& others) {
  some.insert(some.end(), others.begin(), others.end());
  return some;
}

// A plugin that calls `exit`, damages memory or uses up the time leaves no trace, so it is found by leaving it out.
// Returns none if the worker dies without them too.
PluginNames find_by_trial(CheckJob::Outcome& outcome, const PluginNames& left_out, PluginNames active,
                          const Attempt& attempt) {
  CheckJob::Outcome without_any = attempt(joined(left_out, active));
  if (without_any.stopped()) return {};
  outcome = std::move(without_any);
  if (active.size() == 1) return active;
  for (const std::string& plugin : active) {
    if (CheckJob::Outcome without_one = attempt(joined(left_out, {plugin})); !without_one.stopped()) {
      outcome = std::move(without_one);
      return {plugin};
    }
  }
  return active;
}

}  // namespace

std::optional<Finding> blame_running_plugin(const Stopped& stopped, std::span<const Rule* const> rules,
                                            const CustomDomains& domains) {
  for (const Suspect& suspect : suspects_among(rules, domains)) {
    if (suspect.was_running(stopped.death)) return blame(suspect.plugin, stopped, &suspect);
  }
  return std::nullopt;
}

std::vector<Finding> recover_from_plugins(CheckJob::Outcome& outcome, const Settings& settings,
                                          const CustomDomains& domains, const Attempt& attempt) {
  if (!outcome.stopped()) return {};
  std::vector<Finding> findings;
  std::vector<Suspect> suspects = suspects_among(mapped(settings.rules, &RuleSettings::rule), domains);
  PluginNames left_out;
  while (outcome.stopped() && !suspects.empty()) {
    const Stopped stopped = *outcome.stopped();
    const auto running =
        std::ranges::find_if(suspects, [&](const Suspect& suspect) { return suspect.was_running(stopped.death); });
    if (running == suspects.end()) {
      for (const std::string& plugin : find_by_trial(outcome, left_out, plugins_of(suspects), attempt)) {
        findings.push_back(blame(plugin, stopped, nullptr));
      }
      break;
    }
    findings.push_back(blame(running->plugin, stopped, &*running));
    left_out.emplace_back(running->plugin);
    std::erase_if(suspects, [&](const Suspect& suspect) { return suspect.plugin == left_out.back(); });
    outcome = attempt(left_out);
  }
  for (Finding& finding : findings) {
    finding.notes.emplace_back("the model was checked again without the plugin's rules and shape functions");
  }
  return findings;
}

}  // namespace onnxlint
