// Operators that read or write at the indices in another input.

#include <algorithm>

#include "linter/axes/axis_rules.h"
#include "linter/axes/step.h"
#include "linter/ops/traits.h"

namespace onnxlint::axes {
namespace {

constexpr int deepest_index_arithmetic = 6;

// The least and the greatest element of an index, where they are known.
struct IndexBounds {
  Expr least;
  Expr greatest;
  bool reaches_least = false;  // With ordinary data.
};

IndexBounds bounds_of(const Value* value, const Inference& inference, int depth = 0) {
  if (const std::vector<Expr> known = elements_of(value, inference); !known.empty()) {
    IndexBounds bounds{known.front(), known.front(), true};
    for (const Expr& each : known) bounds = {min(bounds.least, each), max(bounds.greatest, each), true};
    return bounds;
  }
  if (!value || !value->producer || depth == deepest_index_arithmetic) return {};
  const Node& node = *value->producer;
  const auto operand = [&](std::size_t input) { return bounds_of(node.input(input), inference, depth + 1); };
  if (has_trait(node, Trait::rearranges | Trait::casts)) return operand(0);
  if (node.is("Range") && operand(2).least.is(1)) return {operand(0).least, operand(1).greatest - 1, true};
  if (node.is("Mod") && !(node.attribute("fmod") && node.attribute("fmod")->integer() != 0))
    return is_at_most(1, operand(1).least) ? IndexBounds{0, operand(1).greatest - 1} : IndexBounds();
  if (node.is("ArgMax") || node.is("ArgMin")) {
    const Dims dims = Operands::dims_of(inference.of(node.input(0)));
    const Attribute* given = node.attribute("axis");
    const auto axis = Operands::from_front(given ? given->integer() : 0, static_cast<int>(dims.size()));
    return {0, axis ? dims[*axis] - 1 : Expr(), true};
  }
  if (!node.is("Add") && !node.is("Sub")) return {};
  const IndexBounds a = operand(0);
  const IndexBounds b = operand(1);
  const bool reaches = a.reaches_least && b.least.is(b.greatest);
  return node.is("Add") ? IndexBounds{a.least + b.least, a.greatest + b.greatest, reaches}
                        : IndexBounds{a.least - b.greatest, a.greatest - b.least, reaches};
}

bool is_position(const Placement& placement) {
  return placement.is(Placement::Kind::along) && placement.pattern == Placement::Pattern::position;
}

bool treats_samples_alike(const Placement& placement) {
  return placement.is(Placement::Kind::absent) ||
         (placement.is(Placement::Kind::along) && placement.pattern <= Placement::Pattern::repeated);
}

// The bounds of `offset`, for an index that is `sample * rows + offset`.
std::optional<IndexBounds> offset_within_sample(const Step& step, const Value* index, const Expr& rows, int depth = 0) {
  if (rows.is(1) && is_position(step.of(index))) return IndexBounds{0, 0, true};
  if (!index || !index->producer || depth == deepest_index_arithmetic) return std::nullopt;
  const Node& node = *index->producer;
  if (node.is("Unsqueeze") || uncopied(index) != index)
    return offset_within_sample(step, node.input(0), rows, depth + 1);
  for (const int side : {0, 1}) {
    const Value* other = node.input(1 - side);
    if (!treats_samples_alike(step.of(other)) || !(node.is("Mul") || node.is("Add"))) continue;
    const IndexBounds term = bounds_of(other, step.inference());
    if (node.is("Mul")) {
      if (is_position(step.of(node.input(side))) && term.least.is(rows) && term.greatest.is(rows))
        return IndexBounds{0, 0, true};
    } else if (const auto rest = offset_within_sample(step, node.input(side), rows, depth + 1)) {
      return IndexBounds{rest->least + term.least, rest->greatest + term.greatest,
                         rest->least.is(rest->greatest) && term.reaches_least};
    }
  }
  return std::nullopt;
}

// Each sample reads its own data at its own indices, which lie along `axis` of the result.
void read_own_rows(Step& step, int axis) {
  Placement result = step.in(1);
  result.axis = static_cast<std::uint8_t>(axis);
  result.pattern = std::max(step.in(0).pattern, Placement::Pattern::repeated);
  result.sources |= step.in(0).sources;
  step.ignore(0);
  step.ignore(1);
  step.add(result);
}

void gather_samples(Step& step, int axis) {
  const Placement& data = step.in(0);
  const Placement& indices = step.in(1);
  const Expr rows = step.samples().rows_each(step.dims(0)[axis]);
  if (data.laps != 0) return step.give_up();
  if (indices.is(Placement::Kind::absent) && step.facts(1).count().is(1) && rows.is(1)) {
    step.ignore(0);
    if (data.sources == 0 && treats_samples_alike(data)) return;
    // Whole numbers are taken from the first sample where all are meant to have the same, such as a size.
    const bool is_data = data.holds_samples() && is_float(step.facts(0).element);
    if (!is_data || !step.inference().integers(step.node().input(1))) return step.give_up();
    return step.add({.kind = Placement::Kind::picked, .origin = &step.node()});
  }
  if (is_position(indices) && rows.is(1)) return read_own_rows(step, axis + indices.axis);
  const auto offset = offset_within_sample(step, step.node().input(1), rows);
  if (!offset || !indices.is(Placement::Kind::along)) return step.give_up();
  if (offset->reaches_least && is_at_most(offset->least, -1)) return step.meet(0, Meeting::overrun);
  // If all samples have the same offsets, one that is too large fails in the last sample.
  const bool stays_below = is_at_most(offset->greatest, rows - 1) || !indices.holds_samples();
  if (is_at_most(0, offset->least) && stays_below) read_own_rows(step, axis + indices.axis);
}

// Whether that entry of each tuple of indices is the number of its sample, and no other entry depends on it.
bool names_own_sample(const Step& step, int entry) {
  const Value* tuples = uncopied(step.node().input(1));
  if (step.dims(1).back().is(1)) return is_position(step.in(1));
  const Node* joining = tuples->producer;
  if (!joining || !joining->is("Concat") || !step.dims(1).back().is(std::ssize(joining->inputs))) return false;
  for (int i = 0; i < std::ssize(joining->inputs); ++i) {
    const Placement& part = step.of(joining->inputs[i]);
    const Dims dims = Operands::dims_of(step.inference().of(joining->inputs[i]));
    if (dims.empty() || !dims.back().is(1) || !(i == entry ? is_position(part) : treats_samples_alike(part)))
      return false;
  }
  return true;
}

// Whether the tuples reach each sample of the data from its own place among the indices.
bool indexes_own_samples(const Step& step, int entry) {
  return step.in(1).is(Placement::Kind::along) && step.in(1).axis + 1 < step.rank(1) &&
         step.samples().is_count(step.dims(0)[step.in(0).axis]) && names_own_sample(step, entry);
}

// How many entries each tuple of indices has.
std::optional<int> tuple_length(const Step& step) {
  const auto length = step.rank(1) > 0 ? step.dims(1).back().number() : std::nullopt;
  return length && *length <= step.rank(0) && step.in(0).axis < step.rank(0) ? std::optional<int>(*length)
                                                                             : std::nullopt;
}

}  // namespace

void follow::gather(Step& step, InputSet /*inputs*/) {
  const auto axis =
      step.integer("gather_axis") ? Operands::from_front(step.integer("gather_axis"), step.rank(0)) : step.axis();
  if (!axis || !step.facts(1).rank()) return step.give_up();
  if (step.is_along(0, *axis)) return gather_samples(step, *axis);
  if (is_position(step.in(1)) && step.facts(0).constant && is_float(step.facts(0).element)) {
    step.ignore(1);
    return step.add({.kind = Placement::Kind::mixed, .meeting = Meeting::placed, .origin = &step.node()});
  }
  step.route(0, [&](int own) { return own == *axis ? Step::summed : own + (own > *axis ? step.rank(1) - 1 : 0); });
  step.route(1, [&](int own) { return *axis + own; });
  // What is looked up by a sample's number is no longer that number.
  if (is_position(step.in(1))) step.give_up();
}

void follow::extract_features(Step& step, InputSet inputs) {
  // From a list, such as that of the classes, the result is one row with an entry for each index.
  if (step.rank(0) != 1) return last_axis(step, inputs);
  if (step.is_along(1, 0) && step.result_rank() == 2 && !is_position(step.in(1)) &&
      step.result_dims()[1].is(step.dims(1)[0]))
    step.keep(1, 1);
}

void follow::index_elements(Step& step, InputSet /*inputs*/) {
  const std::optional<int> axis = step.axis();
  if (!axis || step.is_along(0, *axis) || is_position(step.in(1))) return step.give_up();
  const bool writes = has_trait(step.node(), Trait::fills);
  step.route(0, [&](int own) { return own == *axis && !writes ? Step::summed : own; }, Step::Fit::exact);
  for (std::size_t input = 1; input < step.node().inputs.size(); ++input) {
    if (step.in(input).is(Placement::Kind::along) && step.in(0).is(Placement::Kind::along) &&
        (step.in(input).axis != step.in(0).axis))
      return step.give_up();
    step.route(input, [](int own) { return own; }, Step::Fit::exact);
  }
}

void follow::gather_tuples(Step& step, InputSet /*inputs*/) {
  const std::optional<int> length = tuple_length(step);
  const auto shared =
      static_cast<int>(std::clamp<std::int64_t>(step.integer("batch_dims").value_or(0), 0, step.rank(0)));
  const int last = step.rank(1) - 1;
  if (!length || step.is_along(1, last)) return step.give_up();
  const int axis = step.in(0).axis;
  if (step.in(0).is(Placement::Kind::along) && axis >= shared && axis < shared + *length) {
    if (step.in(1).axis >= shared && indexes_own_samples(step, axis - shared)) read_own_rows(step, step.in(1).axis);
    return;
  }
  if (is_position(step.in(1))) return step.give_up();
  const auto from_data = [&](int own) {
    if (own < shared) return own;
    return own < shared + *length ? Step::summed : own - shared - *length + last;
  };
  step.route(0, from_data, Step::Fit::exact);
  step.route(1, [&](int own) { return own == last ? Step::summed : own; }, Step::Fit::exact);
}

void follow::scatter_tuples(Step& step, InputSet /*inputs*/) {
  const std::optional<int> length = tuple_length(step);
  const Placement& data = step.in(0);
  if (!length || !data.is(Placement::Kind::along)) return step.give_up();
  const bool is_indexed = data.axis < *length;
  if (is_indexed && (!indexes_own_samples(step, data.axis) || step.in(1).laps != 0)) return step.give_up();
  const int updated_axis = is_indexed ? step.in(1).axis : data.axis - *length + step.rank(1) - 1;
  if (!step.is_along(2, updated_axis)) return step.give_up();
  step.keep(0, data.axis);
  step.keep(2, data.axis);
  if (!is_indexed) return;
  step.ignore(1);
  step.add({.kind = Placement::Kind::along, .axis = data.axis, .sources = step.in(1).sources});
}

}  // namespace onnxlint::axes
