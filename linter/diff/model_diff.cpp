#include "linter/diff/model_diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "linter/diff/breaking_changes.h"
#include "linter/diff/node_changes.h"
#include "linter/run/acceptance.h"
#include "linter/text/mapped.h"
#include "linter/text/secrets.h"

namespace onnxlint {
namespace {

template <class Table>
std::vector<Change> table_changes(const Table& before, const Table& after) {
  std::map<std::string, Change> by_name;
  for (const auto& [name, value] : before) by_name[name].before = fmt::to_string(value);
  for (const auto& [name, value] : after) by_name[name].after = fmt::to_string(value);
  std::vector<Change> changes;
  for (auto& [name, change] : by_name) {
    change.name = name;
    if (change.before != change.after) changes.push_back(std::move(change));
  }
  return changes;
}

// A report may end up in a pull request, above all when the change is the one that removes a token.
void hide_secrets(ModelDiff& diff) {
  for (std::vector<Change>* changes :
       {&diff.inputs, &diff.outputs, &diff.properties, &diff.opsets, &diff.metadata, &diff.operators, &diff.weights}) {
    for (Change& change : *changes) {
      // A key may give its value away as a secret, but the type of an input named `token` is none.
      const std::string key = changes == &diff.metadata ? change.name : "";
      const bool differed = change.before != change.after;
      if (change.before) change.before = without_secrets(*change.before, key);
      if (change.after) change.after = without_secrets(*change.after, key);
      if (differed && change.before == change.after) change.has_other_values = true;
      if (change.old_name) change.old_name = without_secrets(*change.old_name);
      change.name = without_secrets(change.name);
    }
  }
}

std::string describe(const Port& port) { return port.type() + (port.is_optional ? " (optional)" : ""); }

// For each old item, its rank among those of the new list that were there before.
std::vector<std::size_t> ranks_among_kept(const Pairing& pairing, std::size_t old_count, std::size_t new_count) {
  std::vector<std::size_t> ranks(old_count);
  for (std::size_t index = 0, rank = 0; index < new_count; ++index) {
    if (const std::optional<std::size_t> old_index = pairing.old_of(index)) ranks[*old_index] = rank++;
  }
  return ranks;
}

std::vector<Change> port_changes(const std::vector<Port>& olds, const std::vector<Port>& news) {
  const Pairing pairing = pair_ports(olds, news);
  const std::vector<std::size_t> new_ranks = ranks_among_kept(pairing, olds.size(), news.size());
  std::vector<Change> changes;
  for (std::size_t index = 0, rank = 0; index < olds.size(); ++index) {
    const Port& before = olds[index];
    const std::optional<std::size_t> other = pairing.new_of(index);
    if (!other) {
      changes.push_back({.name = before.name, .before = describe(before)});
      continue;
    }
    const Port& after = news[*other];
    Change change{.name = after.name, .before = describe(before), .after = describe(after)};
    if (before.name != after.name) change.old_name = before.name;
    if (change.before == change.after && before.declared != after.declared) {
      change.before = "declared " + before.declared;
      change.after = "declared " + after.declared;
    }
    if (new_ranks[index] != rank++ && !before.is_optional) {
      *change.before += fmt::format(" at position {}", index);
      *change.after += fmt::format(" at position {}", *other);
    }
    if (change.old_name || change.before != change.after) changes.push_back(std::move(change));
  }
  for (std::size_t index = 0; index < news.size(); ++index) {
    if (!pairing.old_of(index)) changes.push_back({.name = news[index].name, .after = describe(news[index])});
  }
  return changes;
}

void compare_weights(const std::vector<WeightDigest>& olds, const std::vector<WeightDigest>& news,
                     const Pairing& pairing, ModelDiff& diff) {
  for (std::size_t index = 0; index < news.size(); ++index) {
    const WeightDigest& after = news[index];
    Change change{.name = after.name, .after = after.type, .is_scale = after.is_scale};
    if (const std::optional<std::size_t> other = pairing.old_of(index)) {
      const WeightDigest& before = olds[*other];
      const bool are_read = !before.hash.empty() && !after.hash.empty();
      if (before.type == after.type && !are_read) {
        ++diff.uncompared_weights;
        continue;
      }
      change.before = before.type;
      change.has_other_values = are_read && before.hash != after.hash;
      if (before.name != after.name) change.old_name = before.name;
      if (!change.old_name && !change.has_other_values && before.type == after.type) {
        ++diff.same_weights;
        continue;
      }
      if (change.has_other_values) change.magnitude = magnitude_of(before, after);
    }
    diff.weights.push_back(std::move(change));
  }
  for (std::size_t index = 0; index < olds.size(); ++index) {
    if (!pairing.new_of(index))
      diff.weights.push_back({.name = olds[index].name, .before = olds[index].type, .is_scale = olds[index].is_scale});
  }
}

void compare_snapshots(const Snapshot& before, const Snapshot& after, ModelDiff& diff) {
  diff.inputs = port_changes(before.interface.inputs, after.interface.inputs);
  diff.outputs = port_changes(before.interface.outputs, after.interface.outputs);
  diff.properties = table_changes(before.properties, after.properties);
  diff.opsets = table_changes(before.opsets, after.opsets);
  diff.metadata = table_changes(before.metadata, after.metadata);
  diff.operators = table_changes(before.operators, after.operators);
  const GraphComparison graphs(before, after);
  diff.nodes = node_changes(graphs);
  compare_weights(before.weights, after.weights, graphs.weights, diff);
}

// `check` reports a fault at the given sizes too.
bool is_reported_as_break(const Finding& finding, const ModelDiff& diff) {
  const auto is_at_its_node = [&](const Finding& other) {
    return !other.location.op_type.empty() && other.subject == finding.subject &&
           other.location.graph == finding.location.graph;
  };
  return diff.after_at_sizes == SizeOutcome::fails && finding.severity == Severity::error &&
         std::ranges::any_of(diff.breaking, is_at_its_node);
}

void compare_findings(const std::vector<Finding>& olds, const std::vector<Finding>& news, const Demands& demands,
                      ModelDiff& diff) {
  const Pairing pairing = recognise(mapped(olds, record_of), news);
  const Pairing recorded = recognise(demands.baseline, news);
  for (std::size_t index = 0; index < news.size(); ++index) {
    if (pairing.old_of(index) || is_reported_as_break(news[index], diff)) continue;
    if (recorded.old_of(index)) {
      ++diff.baselined;
    } else {
      diff.new_findings.push_back(news[index]);
    }
  }
  for (std::size_t index = 0; index < olds.size(); ++index) {
    if (!pairing.new_of(index)) diff.gone_findings.push_back(olds[index]);
  }
  for (std::vector<Finding>* findings : {&diff.new_findings, &diff.gone_findings}) {
    std::ranges::stable_sort(*findings, std::greater(), &Finding::severity);
  }
}

void judge(const Snapshot& before, const Version& after, const RuleSettings& rule, ModelDiff& diff) {
  diff.breaking = breaking_changes(before.interface, after.snapshot->interface, rule);
  add_size_breaks(before, *after.snapshot, diff.sizes, rule, diff.breaking);
  seal(diff.breaking, after.stable_path);
  std::ranges::stable_sort(diff.breaking, std::greater(), &Finding::severity);
  UsedAllows used;
  diff.allowed = drop_allowed(diff.breaking, after.plan, used);
}

std::optional<CostSummary> cost_of(const Snapshot& model) {
  const SizeOutcome outcome = size_outcome(model);
  if (outcome == SizeOutcome::refused || outcome == SizeOutcome::fails) return std::nullopt;
  CostSummary cost = model.cost;
  for (Figure* figure : {&cost.macs, &cost.flops, &cost.peak_activation_bytes}) {
    figure->exact = without_secrets(figure->exact);
    figure->brief = without_secrets(figure->brief);
  }
  return cost;
}

bool shows_a_change(const ModelDiff& diff) {
  const std::array lists{&diff.inputs,   &diff.outputs,   &diff.properties, &diff.opsets,
                         &diff.metadata, &diff.operators, &diff.weights};
  return !std::ranges::all_of(lists, [](const std::vector<Change>* list) { return list->empty(); }) ||
         !diff.nodes.empty() || !diff.breaking.empty() || !diff.new_findings.empty() || !diff.gone_findings.empty() ||
         !diff.before || !diff.after || diff.before->bytes != diff.after->bytes || diff.uncompared_weights > 0;
}

}  // namespace

Change::Kind Change::kind() const {
  if (!before) return Kind::added;
  if (!after) return Kind::removed;
  return before == after && !has_other_values ? Kind::renamed : Kind::changed;
}

std::string_view in_words(Change::Kind kind) {
  static constexpr auto names = std::to_array<std::string_view>({"added", "removed", "changed", "renamed"});
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view in_words(ModelDiff::Status status) {
  static constexpr auto names =
      std::to_array<std::string_view>({"unchanged", "modified", "added", "removed", "renamed"});
  return names.at(static_cast<std::size_t>(status));
}

ModelDiff compare(const Version* before, const Version& after, const Demands& demands) {
  ModelDiff diff{.path = after.path, .fail_on = after.plan.fail_on.least};
  const Snapshot* const old_snapshot = before && before->snapshot ? &*before->snapshot : nullptr;
  if (old_snapshot) {
    diff.before = old_snapshot->totals;
    diff.cost_before = cost_of(*old_snapshot);
    diff.before_at_sizes = size_outcome(*old_snapshot);
  }
  if (after.snapshot) {
    diff.after = after.snapshot->totals;
    diff.cost_after = cost_of(*after.snapshot);
    diff.after_at_sizes = size_outcome(*after.snapshot);
    diff.sizes = sizes_text(demands.sizes, old_snapshot, *after.snapshot);
  }
  if (old_snapshot && after.snapshot) {
    compare_snapshots(*old_snapshot, *after.snapshot, diff);
    if (demands.breaking) judge(*old_snapshot, after, *demands.breaking, diff);
  } else if (after.snapshot) {
    // Of a first version, what its callers need to know.
    diff.inputs = port_changes({}, after.snapshot->interface.inputs);
    diff.outputs = port_changes({}, after.snapshot->interface.outputs);
    diff.opsets = table_changes(Snapshot::Table(), after.snapshot->opsets);
  }
  hide_secrets(diff);
  compare_findings(before ? before->findings : std::vector<Finding>(), after.findings, demands, diff);
  const auto fails = [&](const Finding& finding) { return after.plan.fail_on.fails(finding.severity); };
  diff.fails = std::ranges::any_of(diff.breaking, fails) ||
               (demands.new_findings_fail && std::ranges::any_of(diff.new_findings, fails));

  if (before && before->path != after.path) diff.old_path = before->path;
  if (!before) {
    diff.status = ModelDiff::Status::added;
  } else if (shows_a_change(diff)) {
    diff.status = ModelDiff::Status::modified;
  }
  return diff;
}

}  // namespace onnxlint
