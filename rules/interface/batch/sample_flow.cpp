#include "rules/interface/batch/sample_flow.h"

#include <algorithm>
#include <map>

#include "linter/edit/declaration_edits.h"
#include "linter/ops/traits.h"
#include "rules/interface/batch/sample_axes.h"

namespace onnxlint {
namespace {

// Where a dimension's positions lie in a tensor.
struct Samples {
  std::size_t axis = 0;
  Expr rows;    // Of that axis, for each sample.
  Expr blocks;  // The product of the axes before it.
};

// Absent unless every size is known, and just one is a multiple of the symbol.
std::optional<Samples> samples_in(const Facts& facts, const Expr& symbol) {
  if (!can_declare(facts) || !std::ranges::all_of(*facts.shape, &Expr::is_explicit)) return std::nullopt;
  const auto follows = [&](const Expr& size) {
    return std::ranges::any_of(symbols_in(size), [&](const Expr& other) { return other.is(symbol); });
  };
  const Dims dims = *facts.shape;
  if (std::ranges::count_if(dims, follows) != 1) return std::nullopt;
  const auto axis = static_cast<std::size_t>(std::ranges::find_if(dims, follows) - dims.begin());
  const Expr rows = floor_div(dims[axis], symbol);
  if (follows(rows) || !(rows * symbol).is(dims[axis])) return std::nullopt;
  return Samples{axis, rows, product(dims.first(axis))};
}

// The inputs through which a node meets one symbol.
struct Meeting {
  Expr symbol;
  std::vector<std::size_t> in_shape;
  std::vector<std::size_t> in_elements;
};

template <class Visit>
void for_each_symbol(const std::optional<Dims>& exprs, const Visit& visit) {
  for (const Expr& expr : exprs.value_or(Dims())) std::ranges::for_each(symbols_in(expr), visit);
}

std::map<std::string, Meeting> meetings_at(const Node& node, const Inference& inference) {
  std::map<std::string, Meeting> meetings;
  for (std::size_t input = 0; input < node.inputs.size(); ++input) {
    const auto add = [&](const std::optional<Dims>& exprs, std::vector<std::size_t> Meeting::* inputs) {
      for_each_symbol(exprs, [&](const Expr& symbol) {
        (meetings.try_emplace(in_words(symbol), Meeting{symbol}).first->second.*inputs).push_back(input);
      });
    };
    if (has_trait(node, Trait::casts) && input == 1) continue;
    add(inference.of(node.inputs[input]).shape, &Meeting::in_shape);
    add(inference.of(node.inputs[input]).values, &Meeting::in_elements);
  }
  return meetings;
}

// Whether the input only says how large the result is, and not what is in it.
bool is_target_shape(const Node& node, std::size_t input) {
  if (node.is("ConstantOfShape")) return true;
  return node.is("Resize") ? input == 3 : input == 1 && (node.is("Reshape") || node.is("Expand") || node.is("Tile"));
}

bool passes_on(const Node& node, const Meeting& meeting, const Definitions& definitions, const Inference& inference) {
  if (!node.output(0)) return false;
  const auto all_outputs = [&](const auto& holds) {
    return std::ranges::all_of(node.outputs,
                               [&](const Value* output) { return !output || holds(inference.of(output)); });
  };
  // Arithmetic on sizes is judged where its result is used.
  const auto is_followed = [](const Facts& facts) {
    return facts.values && std::ranges::all_of(*facts.values, &Expr::is_explicit);
  };
  if (all_outputs(is_followed)) return true;
  if (!std::ranges::all_of(meeting.in_elements, [&](std::size_t input) { return is_target_shape(node, input); }))
    return false;
  // It would have to be as long on an input that does not follow the symbol.
  if (node.is("Concat") && meeting.in_shape.size() != node.inputs.size()) return false;

  std::optional<Samples> before;
  for (const std::size_t input : meeting.in_shape) {
    const std::optional<Samples> samples = samples_in(inference.of(node.inputs[input]), meeting.symbol);
    if (!samples || (before && !samples->rows.is(before->rows))) return false;
    if (!is_random(node) || !ignores_elements(node, input)) {
      if (!keeps_samples_apart(node, input, samples->axis, definitions, inference)) return false;
    }
    before = samples;
  }
  // Only these make samples out of nothing, and each gets the same.
  if (!before && (node.is("Reshape") || node.is("Resize"))) return false;
  const bool regroups = node.is("Reshape") || node.is("Flatten");
  return all_outputs([&](const Facts& facts) {
    const std::optional<Samples> after = samples_in(facts, meeting.symbol);
    return after && (!before || (regroups ? after->blocks.is(before->blocks) : after->rows.is(before->rows)));
  });
}

}  // namespace

SampleFlow::SampleFlow(const Graph& graph, const Definitions& definitions, const Inference& inference)
    : is_faulty_(std::ranges::count(inference.faults(), FaultKind::shape, &Fault::kind) > 0) {
  // Beyond the budget of rank, a dimension cannot be followed at all.
  for (const ValueInfo& input : graph.inputs) {
    if (input.type && input.type->shape && !inference.of(input.value).shape) is_faulty_ = true;
  }
  const auto bind = [&](const Expr& symbol) { bound_.insert(in_words(symbol)); };
  for (const Condition& each : inference.conditions()) std::ranges::for_each(symbols_in(each.pinned()), bind);
  for (const Node& node : graph.nodes) {
    for (const Value* captured : node.captures) {
      for_each_symbol(inference.of(captured).shape, bind);
      for_each_symbol(inference.of(captured).values, bind);
    }
    for (const auto& [name, meeting] : meetings_at(node, inference)) {
      if (!bound_.contains(name) && !passes_on(node, meeting, definitions, inference)) bound_.insert(name);
    }
  }
  list_declared(graph.outputs, true, inference);
  list_declared(graph.value_infos, false, inference);
}

void SampleFlow::list_declared(std::span<const ValueInfo> entries, bool are_outputs, const Inference& inference) {
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const ValueInfo& entry = entries[index];
    if (!entry.value || !entry.type || entry.type->kind != TypeKind::tensor || !entry.type->shape) continue;
    const Facts& facts = inference.of(*entry.value);
    if (facts.rank() != entry.type->shape->size()) continue;
    for (std::size_t axis = 0; axis < facts.shape->size(); ++axis) {
      const Expr& size = (*facts.shape)[axis];
      if (in_words(size) == (*entry.type->shape)[axis].name) continue;
      for (const Expr& symbol : symbols_in(size)) {
        declared_[in_words(symbol)].push_back({are_outputs, index, axis, in_words(size)});
      }
    }
  }
}

void SampleFlow::redeclare(Edits& edits, const std::string& dimension) const {
  const auto found = declared_.find(dimension);
  if (found == declared_.end()) return;
  const Graph& graph = *edits.model().graph;
  for (const auto& [is_output, entry, axis, size] : found->second) {
    name_dimension(edits, (is_output ? graph.outputs : graph.value_infos)[entry], axis, size);
  }
}

}  // namespace onnxlint
