// Slice and Pad.

#include <limits>
#include <numeric>
#include <utility>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/layout.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// Exporters write "to the end" as a huge number, and not all the same one.
constexpr std::int64_t far_end = 999'999'999;

struct Stretch {
  Expr start;
  Expr length;
};

// An index that may count from the end, held within `least` and `most`.
Expr place_on_axis(const Expr& index, const Expr& size, const Expr& least, const Expr& most) {
  if (!size.number() && index.number() >= far_end) return most;
  if (!size.number() && index.number().value_or(0) <= -far_end) return least;
  if (is_at_most(0, index)) return min(index, most);
  return is_at_most(index, -1) ? max(size + index, least) : Expr();
}

Stretch stretch_of(const Expr& size, const Expr& start, const Expr& end, const Expr& step) {
  if (size.is(0)) return {0, 0};
  if (is_at_most(1, step)) {
    // A start beyond the end needs no clamping, since the length is then 0 either way.
    const Expr first = is_at_most(0, start) && start.number() < far_end ? start : place_on_axis(start, size, 0, size);
    return {first, max(ceil_div(place_on_axis(end, size, 0, size) - first, step), 0)};
  }
  if (!is_at_most(step, -1)) return {};
  const Expr first = min(place_on_axis(start, size, 0, size - 1), size - 1);  // The axis may turn out empty.
  // ONNX Runtime reads the largest integer as "to the far end" in either direction; the standard does not.
  if (end.is(std::numeric_limits<std::int64_t>::max()) || end.is(std::numeric_limits<std::int32_t>::max())) return {};
  return {first, max(ceil_div(first - place_on_axis(end, size, -1, size - 1), 0 - step), 0)};
}

std::optional<std::size_t> common_length(const Call& call,
                                         std::initializer_list<std::pair<const char*, const List*>> lists) {
  std::optional<std::size_t> length;
  const char* measured = nullptr;
  for (const auto& [name, list] : lists) {
    if (!list->is_given || !list->values) continue;
    if (length && length != list->values->size()) {
      throw call
          .fault(FaultKind::shape, "{} has {} in `{}` but {} in `{}`", call.node(),
                 count_of(*length, "entry", "entries"), measured, list->values->size(), name)
          .help("give each list one entry for each axis that is sliced");
    }
    length = list->values->size();
    measured = name;
  }
  return length;
}

// The axes that a list names or, if it is not given, the first `count`.
std::optional<std::vector<std::size_t>> sliced_axes(const Call& call, const List& axes, std::size_t count,
                                                    std::size_t rank) {
  std::optional<std::vector<std::int64_t>> numbers = axes.numbers();
  if (!numbers) return std::nullopt;
  if (!axes.is_given) {
    numbers->resize(count);
    std::iota(numbers->begin(), numbers->end(), 0);
  }
  return call.require_axes(*numbers, rank);
}

void check_pad_mode(const Call& call) {
  if (call.require_one_of("mode", {"constant", "reflect", "edge", "wrap"}) != "wrap" || call.version() >= 19) return;
  call.report(call.fault(FaultKind::opset, "{} has `mode = \"wrap\"`, which needs opset 19", call.node())
                  .help("export again at opset 19 or later")
                  .tolerated());
}

// Of the pads for an axis that is named twice, ONNX Runtime's kernel takes the last.
std::optional<std::vector<std::size_t>> padded_axes(const Call& call, std::size_t rank) {
  const List axes = call.list({}, 3);
  for (const std::int64_t axis : axes.numbers().value_or(std::vector<std::int64_t>())) {
    call.require_axis(axis, rank, "an axis");
  }
  return tolerating_if(true, [&] { return sliced_axes(call, axes, rank, rank); });
}

// The specification lets a reflection wrap around. ONNX Runtime refuses that since 1.25, so with fixed sizes it is for
// a target to say.
void check_reflection(Call& call, std::size_t axis, const Expr& before, const Expr& after) {
  const Expr size = call.dim(0, static_cast<std::int64_t>(axis)) + min(before, 0) + min(after, 0);
  const Expr reach = max(before, after);
  if (is_at_most(reach, 0) || call.fits(reach + 1, size, "needs a size of {0} to reflect, and gets {1}") ||
      !call.is_at_given_sizes()) {
    return;
  }
  throw call
      .fault(FaultKind::shape, "{} reflects {} of axis {} of {}, whose shape is {}", call.node(),
             reach.is(1) ? "1 element" : fmt::format("{} elements", reach), axis, call.name(0),
             shape_text(*call.shape(0)))
      .note("ONNX Runtime, from 1.25 on, reflects only by less than the size of the axis")
      .help("use a larger input, or pad with a constant");
}

}  // namespace

void shapes::slice(Call& call) {
  for (std::size_t i = 1; i < call.input_count(); ++i) call.require_rank(i, 1);
  const List starts = call.list("starts", 1);
  const List ends = call.list("ends", 2);
  const List axes = call.list("axes", 3);
  const List steps = call.list("steps", 4);
  const auto length = common_length(call, {{"starts", &starts}, {"ends", &ends}, {"axes", &axes}, {"steps", &steps}});
  if (steps.values && std::ranges::any_of(*steps.values, [](const Expr& step) { return step.is(0); })) {
    throw call
        .fault(FaultKind::index, "{} has the steps {}, and a step cannot be 0", call.node(), shape_text(*steps.values))
        .help("use 1 to take every element");
  }
  const Shape input = call.shape(0);
  if (!input) return;
  const auto chosen = length ? sliced_axes(call, axes, *length, input->size()) : std::nullopt;
  if (!chosen) {
    call.set_shape(0, unknown_dims(input->size()));
    return;
  }

  const auto entry = [](const List& list, std::size_t i) {
    return list.values && i < list.values->size() ? (*list.values)[i] : Expr();
  };
  std::vector<Expr> dims = to_vector(*input);
  std::optional<Dims> values = call.values(0);
  View view = values ? whole_view(*input) : View();
  for (std::size_t i = 0; i < chosen->size(); ++i) {
    const std::size_t axis = (*chosen)[i];
    const Expr step = steps.is_given ? entry(steps, i) : 1;
    const Stretch stretch = stretch_of(dims[axis], entry(starts, i), entry(ends, i), step);
    if (const Extremes* whole = call.in(0).extremes; whole && whole->counts_up && chosen->size() == 1 && step.is(1) &&
                                                     dims[axis].is(call.in(0).count()) && stretch.length.is_known()) {
      const Expr first = whole->least + stretch.start;
      call.out(0).extremes = &call.arena().make(Extremes{first, first + stretch.length - 1, true});
    }
    dims[axis] = stretch.length;
    if (!stretch.start.number() || !stretch.length.number() || !step.number()) values.reset();
    if (!values || values->empty() || stretch.length.is(0)) continue;
    view.offset += *stretch.start.number() * view.strides[axis];
    if (!stretch.length.is(1)) view.strides[axis] *= *step.number();
  }
  call.set_shape(0, dims);
  if (values) call.set_values(0, pick(*values, view, dims));
}

void shapes::pad(Call& call) {
  check_pad_mode(call);
  call.require_rank(3, 1);
  if (!check_leniently(call, [&] { call.require_rank(1, 1); })) return;
  if (call.string("mode") == "constant" && differ(call.in(2).count(), 1)) call.require_scalar(2);
  const Shape input = call.shape(0);
  if (!input) return;
  const List pads = call.list(call.version() < 2 ? "paddings" : "pads", 1);
  const auto axes = padded_axes(call, input->size());
  std::vector<Expr> dims = axes ? to_vector(*input) : unknown_dims(input->size());
  if (axes && pads.values && pads.values->size() != 2 * axes->size()) {
    throw call
        .fault(FaultKind::shape, "{} has {} for {}, but needs two an axis", call.node(),
               count_of(pads.values->size(), "pad"), count_of(axes->size(), "axis", "axes"))
        .help("list the padding before each axis, and then the padding after each");
  }
  for (std::size_t i = 0; axes && i < axes->size(); ++i) {
    Expr& size = dims[(*axes)[i]];
    if (!pads.values) {
      size = {};
      continue;
    }
    const Expr before = (*pads.values)[i];
    const Expr after = (*pads.values)[i + axes->size()];
    if (call.string("mode") == "reflect") check_reflection(call, (*axes)[i], before, after);
    const Expr whole = std::exchange(size, size + before + after);
    if (call.fits(0 - before - after, whole, "cuts {0} elements from an axis of {1}")) continue;
    throw call.fault(FaultKind::shape, "the pads {} of {} cut more from axis {} than {}, of shape {}, has",
                     shape_text(*pads.values), call.node(), (*axes)[i], call.name(0), shape_text(*input));
  }
  call.set_shape(0, dims);
}

}  // namespace onnxlint
