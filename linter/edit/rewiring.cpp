#include "linter/edit/rewiring.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/edit/removal.h"
#include "linter/model/wording.h"
#include "linter/structure/scopes.h"
#include "linter/text/mapped.h"

namespace onnxlint {

Rewiring::Rewiring(const GraphChange& change, Analyses& analyses) : annotations_(analyses.get<Annotations>()) {
  follow_replacements(change);
  for (const auto& [node, operands] : change.inputs) {
    std::vector<Operand>& own = inputs_of(*node);
    own.resize(std::max(own.size(), operands.rbegin()->first + 1));
    for (const auto& [index, operand] : operands) own[index] = operand;
  }
  count_readers(change);
  for (const Node* node : change.removed) remove(*node);
  sweep(analyses.model());
  for (const Node* node : change.removed) {
    for (const Value* output : node->outputs) {
      if (!output || readers_of(*output) == 0) continue;
      throw FixRefused(fmt::format("it removes {}, but does not replace {}, which is still read", *node, *output));
    }
  }
}

std::vector<Operand>& Rewiring::inputs_of(const Node& node) {
  const auto [entry, is_new] = inputs.try_emplace(&node);
  if (is_new) entry->second = mapped(node.inputs, [](const Value* input) { return Operand{input}; });
  return entry->second;
}

void Rewiring::follow_replacements(const GraphChange& change) {
  for (auto [old, operand] : change.replaced) {
    for (std::size_t steps = 0; operand.value && change.replaced.contains(operand.value); ++steps) {
      if (steps > change.replaced.size()) throw FixRefused(fmt::format("its replacements of {} go in a circle", *old));
      operand = change.replaced.at(operand.value);
    }
    replaced[old] = operand;
    for (const Use& use : old->uses) inputs_of(*use.node)[use.input] = operand;
  }
}

std::size_t& Rewiring::readers_of(const Value& value) {
  const bool keeps_name = is_pinned(value) && !replaced.contains(&value);
  return readers_.try_emplace(&value, value.uses.size() + (keeps_name ? 1 : 0)).first->second;
}

void Rewiring::count_readers(const GraphChange& change) {
  const auto read = [&](Operand operand) {
    if (operand.value) ++readers_of(*operand.value);
  };
  for (const GraphChange::NewNode& node : change.new_nodes) std::ranges::for_each(node.inputs, read);
  for (const auto& [old, operand] : replaced) {
    if (is_pinned(*old)) read(operand);
    suspects_.push_back(old);
  }
  for (const auto& [node, operands] : inputs) {
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const Value* const before = node->input(index);
      if (operands[index] == Operand{before}) continue;
      read(operands[index]);
      if (before) release(*before, node);
    }
  }
}

void Rewiring::release(const Value& value, const Node* by) {
  std::size_t& readers = readers_of(value);
  readers -= std::min<std::size_t>(readers, 1);
  suspects_.push_back(&value);
  ++released.try_emplace(&value, 0, by).first->second.first;
}

void Rewiring::remove(const Node& node) {
  if (!removed_nodes.insert(&node).second) return;
  for (const Operand operand : inputs_of(node)) {
    if (operand.value) release(*operand.value, &node);
  }
  for (const Value* value : node.captures()) {
    for (const Use& use : value->uses) {
      if (use.node != &node && enclosing_node(*node.graph, use.node) == &node) release(*value, &node);
    }
  }
}

void Rewiring::sweep(const Model& model) {
  const auto is_unread = [&](const Value* value) { return !value || readers_of(*value) == 0; };
  while (!suspects_.empty()) {
    const Value& value = *suspects_.back();
    suspects_.pop_back();
    if (!is_unread(&value)) continue;
    if (value.producer && std::ranges::all_of(value.producer->outputs, is_unread)) remove(*value.producer);
    if (value.is_initializer() && !is_part_of_interface(value, model)) removed_initializers.insert(&value);
  }
}

}  // namespace onnxlint
