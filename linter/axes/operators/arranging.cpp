// Operators that move, repeat, cut or join elements.

#include <algorithm>

#include "linter/axes/axis_rules.h"
#include "linter/axes/step.h"
#include "linter/shapes/sizes.h"

namespace onnxlint::axes {
namespace {

using Kind = Placement::Kind;
using Pattern = Placement::Pattern;

// The first axis of the result that has the same number of rows for each sample.
std::optional<int> axis_of_samples(const Step& step) {
  const Dims dims = step.result_dims();
  const auto found = std::ranges::find_if(
      dims, [&](const Expr& size) { return step.samples().is_in(size) && step.samples().rows_each(size).is_known(); });
  return found == dims.end() ? std::nullopt : std::optional<int>(found - dims.begin());
}

void create(Step& step, int axis, Pattern pattern) {
  step.add({.kind = Kind::along, .pattern = pattern, .axis = static_cast<std::uint8_t>(axis)});
}

// How many rows one sample has in a run along its axis.
Expr run_length(const Step& step, std::size_t input) {
  const Placement& from = step.in(input);
  if (from.axis >= step.rank(input)) return {};
  return exact_div(step.samples().rows_each(step.dims(input)[from.axis]), step.samples().laps(from.laps));
}

// Whole laps are taken from the first input's axis, as when two batches that were joined are parted again.
bool take_laps(Step& step, const Expr& size) {
  const Expr laps = exact_div(step.samples().rows_each(size), run_length(step, 0));
  if (!laps.is_known()) return false;
  step.ignore(0);
  step.add(step.in(0), laps);
  return true;
}

// Whether the new shape has an axis that passes for the batch, or else cuts through the samples of a fixed one.
bool cuts_through_samples(const Step& step, const Expr& laps) {
  const Dims dims = step.result_dims();
  if (!laps.is_explicit() || step.samples().counts().size() > 1) return false;
  if (const auto count = step.samples().counts().front().number()) {
    const auto first = std::ranges::find_if(dims, [](const Expr& size) { return !size.is(1); });
    return laps.is(1) && first != dims.end() && first->number() > 0 && *count % *first->number() != 0;
  }
  const std::optional<int> axis = axis_of_samples(step);
  // Sizes with other names may well be equal, so the two sides must be made of the same symbols.
  const auto is_plain = [&](const Expr& size) {
    return size.is_explicit() && std::ranges::all_of(symbols_in(size), [&](const Expr& symbol) {
             return mentions(step.facts(0).count(), symbol);
           });
  };
  return axis && std::ranges::all_of(dims, is_plain) && product(dims).is(step.facts(0).count());
}

// A target with the example's size in it runs at that size only. That proves nothing, but samples can still meet.
bool reshape_pinned(Step& step, const Expr& laps) {
  const Placement& from = step.in(0);
  const Expr own = step.dims(0)[from.axis];
  const Expr traced = own.number() && from.laps == 0
                          ? own
                          : exact_div(product(step.result_dims()), step.samples().rows_each(step.facts(0).count()));
  const bool is_pinned = traced.number() > 1 && step.samples().counts().front().is_symbolic();
  const std::optional<Regrouping> found = is_pinned ? regroup(laps, traced, step.result_dims()) : std::nullopt;
  if (!found || !found->laps.is(1) || !step.result_dims()[found->axis].is(traced)) return false;
  step.add({.kind = Kind::along,
            .pattern = Pattern::numbered,
            .axis = static_cast<std::uint8_t>(found->axis),
            .sources = from.sources});
  return true;
}

void reshape_constant(Step& step) {
  const auto follows = [&](const Expr& size) { return step.samples().is_in(size); };
  if (step.facts(0).count().number() > 1 && axis_of_samples(step) &&
      std::ranges::count_if(step.result_dims(), follows) > 1)
    step.add({.kind = Kind::mixed, .meeting = Meeting::shared_out, .origin = &step.node()});
}

// A table that is cut to the number of samples gives each another row.
void slice_constant(Step& step, std::span<const Cut> cuts) {
  const bool is_cut = std::ranges::any_of(
      cuts, [&](const Cut& cut) { return cut.start.is(0) && step.samples().is_in(step.result_dims()[cut.axis]); });
  if (is_cut && step.facts(0).constant)
    step.add({.kind = Kind::mixed, .meeting = Meeting::placed, .origin = &step.node()});
}

void slice_samples(Step& step, const Cut& cut) {
  const Expr before = step.dims(0)[cut.axis];
  const Expr after = step.result_dims()[cut.axis];
  const bool is_forward = cut.step.is(1);
  if (is_forward && after.is(before)) return step.keep(0, cut.axis);
  if (is_forward && step.samples().is_in(after)) {
    const bool starts_a_lap =
        cut.start.is(0) || exact_div(step.samples().rows_each(cut.start), run_length(step, 0)).is_known();
    if (starts_a_lap && take_laps(step, after)) return;
  }
  if (!step.samples().is_count(before) || !step.in(0).holds_samples()) return step.give_up();
  if (cut.step.is(-1) || (is_forward && (before - after).is(1))) return step.meet(0, Meeting::shifted);
  if (!cut.start.number() || !is_at_most(after, 1) || !is_float(step.facts(0).element)) return step.give_up();
  step.ignore(0);
  step.add({.kind = Kind::picked, .origin = &step.node()});
}

}  // namespace

void follow::reshape(Step& step, InputSet /*inputs*/) {
  step.take_sizes(1);
  Placement from = step.in(0);
  if (from.is(Kind::absent)) return reshape_constant(step);
  if (!from.is(Kind::along) || from.axis >= step.rank(0)) return;
  const Dims dims = step.result_dims();
  const Expr length = step.dims(0)[from.axis];
  const std::vector<Expr> target = elements_of(step.node().input(1), step.inference());
  // In a function, the sizes may differ from call to call.
  if (!length.is_known() && from.axis == 0 && !step.flag("allowzero") && !target.empty() && target.front().is(0))
    return step.keep(0, 0);
  step.ignore(0);
  const Expr laps = product(step.dims(0).first(from.axis)) * step.samples().laps(from.laps);
  for (const Expr& count : step.samples().counts()) {
    std::optional<Regrouping> found = regroup(laps, count, dims);
    if (!found)
      found = regroup_from_end(run_length(step, 0) * product(step.dims(0).subspan(from.axis + 1)), count, dims);
    if (!found) continue;
    from.axis = static_cast<std::uint8_t>(found->axis);
    if (from.pattern == Pattern::filled &&
        (!dims[from.axis].is(length) || !found->laps.is(step.samples().laps(from.laps))))
      from.pattern = Pattern::repeated;
    if (from.laps == 0 || found->laps.is(1)) from.origin = found->laps.is(1) ? nullptr : &step.node();
    const auto rest = std::ranges::find_if(target, [](const Expr& size) { return size.is(-1); });
    if (rest != target.end()) step.leave_rest_to(rest - target.begin());
    return step.add(from, found->laps);
  }
  if (from.holds_samples() && reshape_pinned(step, laps)) return;
  if (!from.holds_samples() || from.pattern != Pattern::repeated || !cuts_through_samples(step, laps))
    return step.give_up();
  step.add({.kind = Kind::mixed, .meeting = Meeting::regrouped, .is_intact = true, .origin = &step.node()}, laps);
}

void follow::squeeze(Step& step, InputSet inputs) {
  const auto axes = step.axes(1, step.rank(0));
  if (!axes || axes->empty()) return reshape(step, inputs);
  const int axis = step.in(0).axis;
  if (std::ranges::count(*axes, axis) > 0) return step.give_up();
  step.keep(0, axis - static_cast<int>(std::ranges::count_if(*axes, [&](int each) { return each < axis; })));
}

void follow::unsqueeze(Step& step, InputSet /*inputs*/) {
  auto axes = step.axes(1, step.result_rank());
  if (!axes || axes->empty()) return step.give_up();
  std::ranges::sort(*axes);
  int axis = step.in(0).axis;
  for (const int added : *axes) axis += added <= axis ? 1 : 0;
  step.keep(0, axis);
}

void follow::transpose(Step& step, InputSet /*inputs*/) {
  if (const std::optional<int> axis = step.transposed(step.in(0).axis)) step.keep(0, *axis);
}

void follow::expand(Step& step, InputSet /*inputs*/) {
  step.take_sizes(1);
  step.align(0);
  const Placement& from = step.in(0);
  if (from.is(Kind::absent)) {
    if (const std::optional<int> axis = axis_of_samples(step)) create(step, *axis, Pattern::filled);
  } else if (const int axis = from.axis + step.result_rank() - step.rank(0); axis >= 0 && axis < step.result_rank()) {
    if (!step.samples().rows_each(step.result_dims()[axis]).is_known()) step.give_up();
  }
}

void follow::fill(Step& step, InputSet /*inputs*/) {
  step.take_sizes(0);
  if (const std::optional<int> axis = axis_of_samples(step)) create(step, *axis, Pattern::filled);
}

void follow::same_places(Step& step, InputSet /*inputs*/) { step.keep(0, step.in(0).axis); }

void follow::count_up(Step& step, InputSet /*inputs*/) {
  const auto is_number = [&](std::size_t input, double number) {
    return step.inference().reals(step.node().input(input)) == std::vector{number};
  };
  step.take_sizes(1);
  if (step.result_rank() == 1 && step.samples().is_count(step.result_dims()[0]) && is_number(0, 0) && is_number(2, 1))
    create(step, 0, Pattern::position);
}

void follow::tile(Step& step, InputSet /*inputs*/) {
  step.take_sizes(1);
  const Placement& from = step.in(0);
  if (step.rank(0) != step.result_rank()) return step.give_up();
  if (from.is(Kind::absent)) {
    const std::optional<int> axis = axis_of_samples(step);
    if (axis) create(step, *axis, step.dims(0)[*axis].is(1) ? Pattern::filled : Pattern::repeated);
  } else if (from.is(Kind::along) && from.axis < step.rank(0)) {
    take_laps(step, step.result_dims()[from.axis]);
  }
}

void follow::concat(Step& step, InputSet inputs) {
  // The quantized form has a scale and a zero point for its result, and after each operand.
  const std::size_t first = inputs == 1 ? 0 : 2;
  const std::size_t stride = inputs == 1 ? 1 : 3;
  const std::size_t count = step.node().inputs.size();
  const std::optional<int> axis = step.axis(first);
  if (!axis || step.result_rank() != step.rank(first)) return step.give_up();
  bool joins_samples = false;
  for (std::size_t input = first; input < count; input += stride) joins_samples |= step.is_along(input, *axis);
  if (!joins_samples) {
    for (std::size_t input = first; input < count; input += stride) step.align(input, Step::Fit::exact);
    return;
  }
  const Expr run = run_length(step, first);
  const Expr laps = exact_div(step.samples().rows_each(step.result_dims()[*axis]), run);
  for (std::size_t input = first; input < count; input += stride) {
    if (!step.is_along(input, *axis) || !run_length(step, input).is(run)) return step.give_up();
    Placement part = step.in(input);
    part.pattern = std::max(part.pattern, Pattern::repeated);
    step.ignore(input);
    step.add(part, laps);
  }
}

void follow::split(Step& step, InputSet /*inputs*/) {
  const std::optional<int> axis = step.axis();
  if (!axis || !step.in(0).is(Kind::along)) return;
  if (!step.is_along(0, *axis)) return step.keep(0, step.in(0).axis);
  step.take_sizes(1);
  const Dims first = step.result_dims();
  for (std::size_t output = 0; output < step.node().outputs.size(); ++output) {
    const Dims dims = step.result_dims(output);
    if (std::ssize(dims) != step.rank(0) || !dims[*axis].is(first[*axis])) return step.give_up();
  }
  take_laps(step, first[*axis]);
}

void follow::slice(Step& step, InputSet /*inputs*/) {
  const auto cuts = cuts_of(step);
  if (!cuts || step.result_rank() != step.rank(0)) return step.give_up();
  step.take_sizes(1);
  step.take_sizes(2);
  const Placement& from = step.in(0);
  const std::vector<Expr> ends = elements_of(step.node().input(2), step.inference());
  if (from.is(Kind::absent)) slice_constant(step, *cuts);
  // The number of samples must not choose what is taken from the other axes.
  for (std::size_t i = 0; i < cuts->size(); ++i) {
    const bool follows = step.samples().is_in((*cuts)[i].start) || (i < ends.size() && step.samples().is_in(ends[i]));
    if (follows && !step.is_along(0, (*cuts)[i].axis)) return step.give_up();
  }
  if (!from.is(Kind::along)) return;
  const auto own = std::ranges::find(*cuts, from.axis, &Cut::axis);
  own == cuts->end() ? step.keep(0, from.axis) : slice_samples(step, *own);
}

void follow::pad(Step& step, InputSet /*inputs*/) {
  const int axis = step.in(0).axis;
  const auto axes = step.axes(3, step.rank(0));
  std::vector<Expr> pads = elements_of(step.node().input(1), step.inference());
  if (const Attribute* given = step.node().attribute("pads"))
    pads.assign(given->list<std::int64_t>().begin(), given->list<std::int64_t>().end());
  if (!axes || pads.empty() || pads.size() != 2 * (axes->empty() ? step.dims(0).size() : axes->size())) return;
  // Pads that add up to nothing keep the size, and still shift the samples.
  for (std::size_t i = 0; i < pads.size(); ++i) {
    const std::size_t entry = i % (pads.size() / 2);
    if ((axes->empty() ? static_cast<int>(entry) : (*axes)[entry]) == axis && !pads[i].is(0)) return;
  }
  step.keep(0, axis);
}

void follow::resize(Step& step, InputSet /*inputs*/) {
  step.take_sizes(3);
  const int axis = step.in(0).axis;
  if (axis >= std::min(step.rank(0), step.result_rank()) || !step.dims(0)[axis].is(step.result_dims()[axis])) return;
  if (step.text("coordinate_transformation_mode") != "tf_crop_and_resize") step.keep(0, axis);
}

void follow::one_hot(Step& step, InputSet /*inputs*/) {
  const std::optional<int> added = Operands::from_front(step.integer("axis"), step.result_rank());
  if (added) step.keep(0, step.in(0).axis + (*added <= step.in(0).axis ? 1 : 0));
}

}  // namespace onnxlint::axes
