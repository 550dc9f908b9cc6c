#include "linter/config/config.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "linter/config/stated_rules.h"
#include "linter/platform/path.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

using Layers = std::vector<const Layer*>;

std::optional<Selector::Scope> closest_match(const std::vector<Selector>& selectors, const Rule& rule) {
  std::optional<Selector::Scope> closest;
  for (const Selector& selector : selectors) {
    if (selector.matches(rule) && (!closest || selector.scope > *closest)) closest = selector.scope;
  }
  return closest;
}

// The topmost `select` counts. An `ignore` above it always wins, one beside it wins unless it is less specific, and
// one beneath it only if it is more specific. Only its own id selects a rule that is in preview.
bool is_on(const Rule& rule, const Layers& layers) {
  std::optional<Selector::Scope> selected;
  for (const Layer* layer : layers | std::views::reverse) {
    const std::optional<Selector::Scope> ignored = closest_match(layer->ignore, rule);
    if (selected) {
      if (ignored > selected) return false;
    } else if (layer->select) {
      selected = closest_match(*layer->select, rule);
      if (ignored >= selected) return false;
    } else if (ignored) {
      return false;
    }
  }
  return rule.is_preview() ? selected == Selector::Scope::rule : selected || rule.on_by_default;
}

// To state a contract or a target is to ask for its rules, though a `select` was written without them in mind. Only
// an `ignore` that names them says otherwise; so do flags that choose rules, for what the configuration states.
bool is_asked_for(const Rule& rule, bool by_flags, const Layers& layers) {
  const Layer& flags = *layers.back();
  const Selector::Scope naming = rule.category == Category::target ? Selector::Scope::category : Selector::Scope::rule;
  const auto names_it = [&](const Layer* layer) { return closest_match(layer->ignore, rule) >= naming; };
  if (by_flags) return !names_it(&flags);
  return !flags.select && !closest_match(flags.ignore, rule) && std::ranges::none_of(layers, names_it);
}

std::vector<const Rule*> rules_on(const Layers& layers, const Catalogue& catalogue) {
  const Layer& flags = *layers.back();
  const bool has_contract = std::ranges::any_of(layers, &Layer::states_contract);
  bool has_targets = false;
  bool skips_weights = false;
  for (const Layer* layer : layers) {
    if (layer->targets) has_targets = layer->states_targets();
    skips_weights = layer->skip_weights.value_or(skips_weights);
  }
  // One who picks among the target rules has had them in mind.
  const bool lacks_target_rules = has_targets && std::ranges::none_of(catalogue.rules, [&](const Rule* rule) {
                                    return checks_targets(*rule) && is_on(*rule, layers);
                                  });
  const auto is_implied = [&](const Rule& rule) {
    if (rule.id == "shape-mismatch" || rule.id == "index-out-of-range")
      return flags.gives_sizes && is_asked_for(rule, true, layers);
    if (checks_contract(rule)) return has_contract && is_asked_for(rule, flags.states_contract(), layers);
    if (checks_budget(rule))
      return std::ranges::any_of(layers, &Layer::states_budget) && is_asked_for(rule, false, layers);
    return checks_targets(rule) && rule.is_default() && lacks_target_rules &&
           is_asked_for(rule, flags.states_targets(), layers);
  };
  std::vector<const Rule*> rules;
  for (const Rule* rule : catalogue.rules) {
    if (rule->reads_weights && skips_weights) continue;
    if (is_on(*rule, layers) || is_implied(*rule)) rules.push_back(rule);
  }
  return rules;
}

RuleSettings settings_of(const Rule& rule, const Layers& layers) {
  RuleSettings merged{.rule = &rule};
  for (const Layer* layer : layers) {
    for (const RuleSettings& stated : layer->rules) {
      if (stated.rule != &rule) continue;
      if (stated.severity) merged.severity = stated.severity;
      for (const auto& [option, value] : stated.options) merged.options.insert_or_assign(option, value);
    }
  }
  return merged;
}

}  // namespace

FailOn parse_fail_on(std::string_view name) {
  if (const std::optional<Severity> severity = parse_severity(name)) return {severity};
  if (name == "never") return {std::nullopt};
  throw unknown_name("level", name, std::to_array<std::string_view>({"error", "warning", "note", "never"}));
}

bool any_matches(const std::vector<PathGlob>& globs, std::string_view absolute_path) {
  return std::ranges::any_of(globs, [&](const PathGlob& glob) { return glob.matches(absolute_path); });
}

bool Allow::applies_to(std::string_view absolute_path) const {
  return paths.empty() || any_matches(paths, absolute_path);
}

bool Allow::accepts(const Finding& finding) const {
  const auto names_it = [&](const NameGlob& glob) {
    return std::ranges::any_of(std::array{&finding.subject, &finding.location.node, &finding.location.value},
                               [&](const std::string* name) { return !name->empty() && glob.matches(*name); });
  };
  return finding.rule == rule->id && (subjects.empty() || std::ranges::any_of(subjects, names_it));
}

RealNames real_names(const std::string& absolute_path) {
  const fs::path path = absolute_path;
  std::error_code error;
  const fs::path target = fs::canonical(path, error);
  if (error || target == path) return {absolute_path, absolute_path};
  return {fs::canonical(path.parent_path(), error) / path.filename(), target};
}

std::vector<const ModelEntry*> entries_for(std::string_view absolute_path, const Config& config) {
  if (config.models.empty()) return {};
  const RealNames real = real_names(std::string(absolute_path));
  std::set<std::size_t> linked;
  for (const std::string& name : std::set{real.in_real_folder, real.target}) {
    if (name != absolute_path)
      std::ranges::copy(config.model_index.matching(name), std::inserter(linked, linked.end()));
  }
  // Not by the target: in a cache, the links of unrelated models lead to one file if their bytes are equal.
  for (auto [at, end] = config.linked_models.equal_range(real.in_real_folder); at != end; ++at)
    linked.insert(at->second);

  std::vector<std::size_t> numbers = config.model_index.matching(absolute_path);
  for (const std::size_t own : numbers) linked.erase(own);
  numbers.insert(numbers.begin(), linked.begin(), linked.end());
  return mapped(numbers, [&](std::size_t number) { return &config.models[number]; });
}

bool selects_any_check(const Config& config, const Layer& flags, const Catalogue& catalogue) {
  Layers all{&config.base, &flags};
  for (const ModelEntry& entry : config.models) all.push_back(&entry.layer);
  const bool has_contract = std::ranges::any_of(all, &Layer::states_contract);
  const bool has_targets = std::ranges::any_of(all, &Layer::states_targets);
  const auto has_work = [&](const Rule* rule) {
    if (rule->id == "breaking-change") return false;  // It takes two models, and `diff` needs no selection for it.
    if (checks_budget(*rule)) return std::ranges::any_of(all, &Layer::states_budget);
    return checks_contract(*rule) ? has_contract : !checks_targets(*rule) || has_targets;
  };
  return std::ranges::any_of(all, [&](const Layer* layer) {
    return std::ranges::any_of(rules_on({&config.base, layer, &flags}, catalogue), has_work);
  });
}

FilePlan plan_for(std::string_view absolute_path, const Config& config, const Layer& flags,
                  const Catalogue& catalogue) {
  Layers layers{&config.base};
  for (const ModelEntry* entry : entries_for(absolute_path, config)) layers.push_back(&entry->layer);
  layers.push_back(&flags);

  FilePlan plan;
  plan.settings.workspace = config.folder;
  plan.settings.draws = flags.draws;
  for (const Layer* layer : layers) {
    plan.fail_on = layer->fail_on.value_or(plan.fail_on);
    plan.limits.seconds = layer->time_limit.value_or(plan.limits.seconds);
    plan.limits.mebibytes = layer->memory_limit.value_or(plan.limits.mebibytes);
    if (layer->contract.inputs) plan.settings.contract.inputs = layer->contract.inputs;
    if (layer->contract.outputs) plan.settings.contract.outputs = layer->contract.outputs;
    if (layer->contract.dims) plan.settings.contract.dims = layer->contract.dims;
    if (layer->contract.ranges) plan.settings.contract.ranges = layer->contract.ranges;
    if (layer->contract.budget) plan.settings.contract.budget = layer->contract.budget;
    if (layer->targets) plan.settings.targets = *layer->targets;
    if (layer->source_roots) plan.settings.source_roots = *layer->source_roots;
    plan.settings.skip_weights = layer->skip_weights.value_or(plan.settings.skip_weights);
  }
  const std::vector<const Rule*> on = rules_on(layers, catalogue);
  for (const Rule* rule : catalogue.rules) {
    // It is about all the entries, and so about none that matches here.
    const bool guards_entries =
        rule->id == "unmatched-model" && !config.models.empty() && is_asked_for(*rule, false, layers);
    if (catalogue.is_always_on(*rule) || guards_entries || std::ranges::count(on, rule) > 0) {
      plan.settings.rules.push_back(settings_of(*rule, layers));
    }
  }
  plan.allows = mapped(config.allow_index.matching(absolute_path), [&](std::size_t at) { return &config.allows[at]; });
  return plan;
}

}  // namespace onnxlint
