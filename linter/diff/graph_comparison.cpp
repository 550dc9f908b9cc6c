#include "linter/diff/graph_comparison.h"

#include <unordered_map>

#include "linter/diff/breaking_changes.h"
#include "linter/diff/mixing.h"
#include "linter/diff/node_matching.h"
#include "linter/diff/weight_pairing.h"

namespace onnxlint {
namespace {

using ItemsByName = std::unordered_map<std::string_view, std::size_t>;

ItemsByName main_ports(const Outline& outline, Outline::Role role) {
  ItemsByName ports;
  for (std::size_t index = 0; index < outline.items.size(); ++index) {
    const Outline::Item& item = outline.items[index];
    if (item.role == role && outline.scopes[item.scope].path.empty()) ports.emplace(item.name, index);
  }
  return ports;
}

Pairing pair_main_ports(const Snapshot& before, const Snapshot& after) {
  Pairing items(before.outline.items.size(), after.outline.items.size());
  const auto pair = [&](Outline::Role role, const std::vector<Port>& olds, const std::vector<Port>& news) {
    const Pairing ports = pair_ports(olds, news);
    const ItemsByName old_items = main_ports(before.outline, role);
    const ItemsByName new_items = main_ports(after.outline, role);
    for (std::size_t index = 0; index < olds.size(); ++index) {
      const std::optional<std::size_t> other = ports.new_of(index);
      const auto was = old_items.find(olds[index].name);
      const auto is = other ? new_items.find(news[*other].name) : new_items.end();
      if (was == old_items.end() || is == new_items.end()) continue;
      if (!items.new_of(was->second) && !items.old_of(is->second)) items.join(was->second, is->second);
    }
  };
  pair(Outline::Role::input, before.interface.inputs, after.interface.inputs);
  pair(Outline::Role::output, before.interface.outputs, after.interface.outputs);
  return items;
}

// Counterparts go by the index of the old one.
Signatures signatures_of(const Snapshot& model, bool is_new, const Pairing& weights, const Pairing& ports) {
  const auto shared_key = [&](const Pairing& pairing, std::size_t index) -> std::uint64_t {
    const std::optional<std::size_t> other = is_new ? pairing.old_of(index) : pairing.new_of(index);
    return other ? mixed(1, is_new ? *other : index) : 0;
  };
  std::vector<std::uint64_t> weight_keys;
  for (std::size_t index = 0; index < model.weights.size(); ++index) {
    const std::uint64_t key = shared_key(weights, index);
    weight_keys.push_back(key != 0 ? key : hash_bytes(separated(model.weights[index].dims, ",")));
  }
  std::vector<std::uint64_t> port_keys;
  for (const Outline::Item& item : model.outline.items) {
    const std::uint64_t key = shared_key(ports, port_keys.size());
    const bool is_port = item.role != Outline::Role::node && model.outline.scopes[item.scope].path.empty();
    port_keys.push_back(key == 0 && is_port ? hash_bytes(item.name) : key);
  }
  return {model.outline, weight_keys, port_keys};
}

}  // namespace

GraphComparison::GraphComparison(const Snapshot& old_model, const Snapshot& new_model)
    : before(old_model),
      after(new_model),
      weights(pair_certain_weights(before.weights, after.weights)),
      items(pair_main_ports(before, after)),
      olds(signatures_of(before, /*is_new=*/false, weights, items)),
      news(signatures_of(after, /*is_new=*/true, weights, items)) {
  match_nodes(olds, news, items);
  const auto pair_by_role = [&](const Outline::Operand* was, const Outline::Operand* is) {
    if (was && is && was->is_weight && is->is_weight && !weights.new_of(was->index) && !weights.old_of(is->index))
      weights.join(was->index, is->index);
  };
  for (std::size_t index = 0; index < before.outline.items.size(); ++index) {
    if (const auto other = items.new_of(index))
      for_each_slot(before.outline.items[index], after.outline.items[*other], pair_by_role);
  }
  pair_remaining_weights(before.weights, after.weights, weights);
}

}  // namespace onnxlint
