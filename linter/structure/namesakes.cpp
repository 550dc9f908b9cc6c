#include "linter/structure/namesakes.h"

#include <algorithm>
#include <string>
#include <vector>

#include "linter/model/exporter_names.h"

namespace onnxlint {
namespace {

// Initializers are stored in no telling order, so their readers place them.
const Node* node_of(const Value& value) {
  if (value.producer) return value.producer;
  return value.is_initializer() && !value.uses.empty() ? value.uses.front().node : nullptr;
}

std::unordered_map<const Value*, Ordinal> ordinals_in(const Graph& graph, const Operator& op) {
  std::map<std::pair<bool, std::string>, std::vector<const Value*>> families;
  for (const Value* value : graph.values) {
    if (const Node* node = node_of(*value); node && node->op == &op)
      families[{value->is_initializer(), without_counters(value->name)}].push_back(value);
  }
  std::unordered_map<const Value*, Ordinal> ordinals;
  for (auto& [stem, family] : families) {
    if (family.size() == 1) continue;
    std::ranges::stable_sort(family, {}, [](const Value* value) {
      return std::pair(node_of(*value)->id, value->producer ? 0 : value->uses.front().input);
    });
    const auto count = static_cast<std::uint32_t>(family.size());
    for (std::uint32_t index = 0; index < count; ++index) ordinals[family[index]] = {index + 1, count};
  }
  return ordinals;
}

}  // namespace

Ordinal Namesakes::of(const Value& value) const {
  const Node* node = node_of(value);
  if (!node) return {};
  const auto [entry, is_new] = by_operator_.try_emplace({value.graph, node->op});
  if (is_new) entry->second = ordinals_in(*value.graph, *node->op);
  const auto found = entry->second.find(&value);
  return found == entry->second.end() ? Ordinal() : found->second;
}

}  // namespace onnxlint
