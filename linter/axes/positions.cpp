#include "linter/axes/positions.h"

#include <algorithm>

#include "linter/axes/operands.h"
#include "linter/axes/samples.h"
#include "linter/axes/states.h"
#include "linter/ops/traits.h"
#include "linter/structure/liveness.h"
#include "linter/structure/schedule.h"

namespace onnxlint::axes {
namespace {

// What a value's elements are computed from.
struct Ingredients {
  bool new_length = false;
  bool other_length = false;  // Of the cache, or any that may stand for it.
  bool tokens = false;
  bool other_data = false;
  const Node* counter = nullptr;

  void add(const Ingredients& more) {
    new_length |= more.new_length;
    other_length |= more.other_length;
    tokens |= more.tokens;
    other_data |= more.other_data;
    if (!counter) counter = more.counter;
  }
};

class PositionSearch {
 public:
  explicit PositionSearch(Analyses& analyses)
      : inference_(analyses.get<Inference>()),
        states_(analyses.get<States>()),
        batch_(inference_.of(states_.new_tokens()->value).shape->front()),
        of_(analyses.model().value_count) {
    for (const ValueInfo& input : analyses.model().graph->inputs) {
      const bool is_cache = states_.of(input) && inference_.of(input.value).rank() > 2U;
      (&input == states_.new_tokens() || is_cache ? of_[input.value->id].tokens : of_[input.value->id].other_data) =
          true;
    }
  }

  // What all its inputs are made of.
  Ingredients visit(const Node& node) {
    Ingredients all;
    const Facts& result = inference_.of(node.output(0));
    if (result.values && std::ranges::all_of(*result.values, &Expr::is_explicit)) {
      all = of_sizes(*result.values);
    } else if (has_trait(node, Trait::reads_shape)) {
      all.other_length = true;
    } else {
      node.for_each_read([&](const Value& value) { all.add(of_[value.id]); });
      if (!all.counter && all.new_length && numbers_tokens(node)) all.counter = &node;
    }
    for (const Value* output : node.outputs) {
      if (output) of_[output->id] = all;
    }
    return all;
  }

  [[nodiscard]] bool reads_table(const Node& node) const {
    const Facts& table = inference_.of(node.input(0));
    return (node.is("Gather") || node.is("Slice")) && table.constant && is_float(table.element) && table.rank() > 1U &&
           !is_square(*table.shape);
  }

  // Of the positions alone, where a node takes the tokens too.
  [[nodiscard]] Ingredients of_settings(const Node& node) const {
    Ingredients all;
    for (const Value* input : node.inputs.subspan(std::min<std::size_t>(1, node.inputs.size()))) {
      if (input) all.add(of_[input->id]);
    }
    return all;
  }

 private:
  // A stored mask is.
  static bool is_square(Dims dims) { return dims.back().is(dims[dims.size() - 2]); }

  [[nodiscard]] Ingredients of_sizes(Dims sizes) const {
    Ingredients found;
    for (const Expr& size : sizes) {
      for (const Expr& symbol : symbols_in(size)) {
        if (symbol.is(batch_)) continue;
        (symbol.is(states_.first_growing()->added_length) ? found.new_length : found.other_length) = true;
      }
    }
    return found;
  }

  [[nodiscard]] bool numbers_tokens(const Node& node) const {
    if (node.is("Range") || node.is("CumSum") || reads_table(node)) return true;
    if (!node.is("Slice") || !inference_.of(node.input(0)).constant) return false;
    const auto stored = inference_.integers(node.input(0));
    return stored && stored->size() > 2 && std::ranges::adjacent_find(*stored, std::greater_equal()) == stored->end();
  }

  const Inference& inference_;
  const States& states_;
  Expr batch_;
  std::vector<Ingredients> of_;  // By value id.
};

}  // namespace

Positions::Positions(Analyses& analyses) {
  const auto& states = analyses.get<States>();
  if (!states.is_decoder() || states.first_growing()->length.is(states.first_growing()->added_length)) return;
  PositionSearch search(analyses);
  bool follows_cache = false;
  for (const Node* node : analyses.get<Schedule>().order(*analyses.model().graph)) {
    analyses.model().progress->reach(*node);
    Ingredients from = search.visit(*node);
    const bool rotates = node->op->type == "RotaryEmbedding";
    if (rotates) from = search.of_settings(*node);
    if (!rotates && !node->is("Sin") && !node->is("Cos") && !search.reads_table(*node)) continue;
    if (from.tokens || !analyses.get<Liveness>().is_live(*node)) continue;
    follows_cache = follows_cache || from.other_length || from.other_data;
    if (!from.counter || from.other_data) continue;
    Count& count = from.other_length ? ignoring_padding : ignoring_cache;
    // Only a table that is added to the tokens is sure to hold absolute positions.
    const auto is_added = [&] {
      const Value* rows = node->output(0);
      while (rows && rows->uses.size() == 1 && has_trait(*rows->uses[0].node, Trait::casts | Trait::rearranges))
        rows = rows->uses[0].node->id > rows->producer->id ? rows->uses[0].node->output(0) : nullptr;
      return rows && rows->uses.size() == 1 && rows->uses[0].node->is("Add") &&
             analyses.get<Inference>().of(rows->uses[0].node->output(0)).rank() == 3U;
    };
    if (!count.user && (!from.other_length || (search.reads_table(*node) && is_added()))) count = {from.counter, node};
  }
  if (follows_cache) ignoring_cache = {};
}

}  // namespace onnxlint::axes
