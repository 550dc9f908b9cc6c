#include "linter/axes/unrolling.h"

#include <algorithm>
#include <map>

#include "linter/axes/names.h"
#include "linter/axes/operands.h"
#include "linter/ops/traits.h"
#include "linter/structure/liveness.h"

namespace onnxlint::axes {
namespace {

constexpr std::size_t most_loops = 16;

// The axis and the position, if the node takes one fixed position of its first input.
std::optional<std::pair<int, std::int64_t>> position_taken(const Operands& operands) {
  if (operands.node().is("Gather")) {
    if (!operands.axis() || !operands.dims(0)[*operands.axis()].is_symbolic() || !operands.facts(1).count().is(1))
      return std::nullopt;
    const auto index = operands.inference().integers(operands.node().input(1));
    return index && index->size() == 1 ? std::optional(std::pair(*operands.axis(), index->front())) : std::nullopt;
  }
  if (operands.result_rank() != operands.rank(0)) return std::nullopt;
  for (const Cut& cut : cuts_of(operands).value_or(std::vector<Cut>())) {
    if (cut.start.number() && operands.dims(0)[cut.axis].is_symbolic() &&
        is_at_most(operands.result_dims()[cut.axis], 1))
      return std::pair(cut.axis, *cut.start.number());
  }
  return std::nullopt;
}

// The first node that computes with what was taken.
const Node* first_worker(const Node& taker) {
  constexpr int most_steps = 4;
  const Node* node = &taker;
  for (int step = 0; step < most_steps; ++step) {
    const Value* value = node->output(0);
    if (!value) return nullptr;
    const auto use =
        std::ranges::find_if(value->uses, [](const Use& each) { return !has_trait(*each.node, Trait::reads_shape); });
    if (use == value->uses.end()) return nullptr;
    node = use->node;
    if (!has_trait(*node, Trait::rearranges | Trait::casts)) break;
  }
  return node;
}

bool share_weights(const Node& a, const Node& b, const Inference& inference) {
  const auto weight = [&](const Value* value) {
    return inference.of(value).rank() > 1U ? inference.of(value).constant : nullptr;
  };
  return &a != &b &&
         std::ranges::any_of(a.inputs.first(std::min<std::size_t>(a.inputs.size(), 2)), [&](const Value* input) {
           return weight(input) && (weight(input) == weight(b.input(0)) || weight(input) == weight(b.input(1)));
         });
}

bool is_loop(const UnrolledLoop& loop, const Inference& inference) {
  // The first round may differ, as its state is a constant that was folded away.
  const Node* last = first_worker(*loop.rounds.back());
  const Node* before = first_worker(*loop.rounds[loop.rounds.size() - 2]);
  if (!last || !before) return false;
  const std::string name = in_words(loop.length);
  if (share_weights(*last, *before, inference)) return true;
  // Two samples that meet in one node are a pair, as in classifier-free guidance.
  if (may_say_batch(name)) return last->op == before->op && (last != before || last->is("Concat"));
  // Exporters also leave the axis of a box's four numbers free, under a name that they make up.
  constexpr std::size_t most_coordinates = 6;
  return last->op == before->op && loop.rounds.size() > (is_made_up(name) ? most_coordinates : 2);
}

}  // namespace

Unrolling::Unrolling(Analyses& analyses) {
  const auto& inference = analyses.get<Inference>();
  const auto takes = [](const Use& use) { return use.input == 0 && (use.node->is("Gather") || use.node->is("Slice")); };
  for (const Graph* graph : analyses.model().graphs) {
    for (const Value* value : graph->values) {
      if (value->uses.size() < 2 || std::ranges::count_if(value->uses, takes) < 2) continue;
      const Dims dims = Operands::dims_of(inference.of(value));
      if (std::ranges::none_of(dims, &Expr::is_symbolic)) continue;
      std::map<int, std::map<std::int64_t, const Node*>> taken;
      for (const Use& use : value->uses) {
        if (!takes(use) || use.node->graph != graph || !analyses.get<Liveness>().is_live(*use.node)) continue;
        const auto at = position_taken(Operands(*use.node, inference, analyses.get<Definitions>()));
        if (at && at->second >= 0) taken[at->first].emplace(at->second, use.node);
      }
      for (const auto& [axis, nodes] : taken) {
        // A loop may start at 1, where its first round was written out with another operand.
        const bool is_gapless =
            nodes.begin()->first <= 1 && nodes.rbegin()->first - nodes.begin()->first + 1 == std::ssize(nodes);
        if (nodes.size() < 2 || !is_gapless || !is_unbounded(dims[axis]) || has_loop_over(dims[axis])) continue;
        UnrolledLoop loop{.value = value, .length = dims[axis]};
        for (const auto& [position, node] : nodes) loop.rounds.push_back(node);
        if (loops_.size() < most_loops && is_loop(loop, inference)) loops_.push_back(std::move(loop));
      }
    }
  }
}

bool Unrolling::has_loop_over(const Expr& length) const {
  return std::ranges::any_of(loops_, [&](const UnrolledLoop& loop) { return loop.length.is(length); });
}

}  // namespace onnxlint::axes
