// Concat and Split.

#include <utility>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/layout.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// ONNX Runtime's kernel passes over an empty input without a look at its shape.
Fault cannot_join(const Call& call, std::size_t first, std::size_t other, std::size_t axis) {
  return call
      .fault(FaultKind::shape, "{} cannot join {}, of shape {}, and {}, of shape {}, along axis {}", call.node(),
             call.name(first), shape_text(*call.shape(first)), call.name(other), shape_text(*call.shape(other)), axis)
      .help("the inputs must have the same rank, and the same size on every other axis")
      .tolerated(call.in(first).count().is(0) || call.in(other).count().is(0));
}

void concat_values(Call& call, Dims dims, std::size_t axis) {
  if (!Call::is_small(product(dims)) || product(dims).is(0) || !has_followed_values(call.out(0).element)) return;
  const auto rows = static_cast<std::size_t>(*product(dims.first(axis)).number());
  std::vector<Expr> joined;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < call.input_count(); ++i) {
      std::optional<Dims> values = call.values(i);
      if (!values && !Call::is_small(call.in(i).count())) return;
      if (!values) values = call.arena().array<Expr>(*call.in(i).count().number());
      const std::size_t length = values->size() / rows;
      std::ranges::copy(values->subspan(row * length, length), std::back_inserter(joined));
    }
  }
  call.set_values(0, joined);
}

void check_split_form(const Call& call, const List& sizes) {
  if (call.version() < 18) return;
  if (sizes.is_given && call.given("num_outputs")) {
    throw call.fault(FaultKind::attribute, "{} has both a `split` input and `num_outputs`", call.node())
        .help("keep one of them");
  }
  if (!sizes.is_given && !call.given("num_outputs")) {
    call.report(call.fault(FaultKind::opset,
                           "{} has neither a `split` input nor `num_outputs`, one of which it needs since opset 18",
                           call.node())
                    .note("before opset 18, a `Split` without sizes made equal parts")
                    .help("add `num_outputs = {}`, or export again at this opset", call.output_count())
                    .tolerated());  // ONNX Runtime notices only if it knows the shape while loading.
    return;
  }
  if (sizes.is_given || std::cmp_equal(call.integer("num_outputs"), call.output_count())) return;
  throw call
      .fault(FaultKind::attribute, "`num_outputs` of {} is {}, but the node has {}", call.node(),
             call.integer("num_outputs"), count_of(call.output_count(), "output"))
      .help("set it to {}", call.output_count())
      .tolerated(!is_at_most(call.dim(0, call.integer("axis")), call.integer("num_outputs") - 1))
      .settled(call.integer("num_outputs") > 0);
}

std::vector<Expr> given_parts(Call& call, const List& sizes, const Expr& whole) {
  call.require_shape(1, {static_cast<std::int64_t>(call.output_count())}, "[number of outputs]");
  if (!sizes.values) return unknown_dims(call.output_count());
  Expr total = 0;
  for (const Expr& part : *sizes.values) total = total + part;
  if (has_negative(*sizes.values) || sizes.values->size() != call.output_count() || !call.unify(total, whole)) {
    throw call
        .fault(FaultKind::shape, "{} cannot split an axis of size {} into {} of sizes {}", call.node(), whole,
               count_of(call.output_count(), "part"), shape_text(*sizes.values))
        .help("give one size for each output, none negative, that add up to the size of the axis");
  }
  return to_vector(*sizes.values);
}

std::vector<Expr> equal_parts(Call& call, const Expr& whole) {
  const auto count = static_cast<std::int64_t>(call.output_count());
  const bool may_be_uneven = call.version() >= 18;
  std::vector parts(call.output_count(), may_be_uneven ? ceil_div(whole, count) : floor_div(whole, count));
  const Expr last = whole - parts.front() * (count - 1);
  if (may_be_uneven
          ? !call.fits(parts.front() * (count - 1), whole, "puts {0} elements into its first parts, of {1} in all")
          : !call.divides(count, whole)) {
    throw call
        .fault(FaultKind::shape, "{} cannot split an axis of size {} into {} equal parts", call.node(), whole, count)
        .help("give the size of each part in `split`");
  }
  if (may_be_uneven) parts.back() = last;
  return parts;
}

}  // namespace

void shapes::concat(Call& call) {
  std::size_t first = 0;
  while (first < call.input_count() && !call.shape(first)) ++first;
  if (first == call.input_count()) return;
  std::vector<Expr> dims = to_vector(*call.shape(first));
  const std::size_t axis = call.require_axis(call.integer("axis", 1), dims.size());
  if (first > 0) dims[axis] = {};
  for (std::size_t i = first + 1; i < call.input_count(); ++i) {
    const Dims next = call.shape(i) ? *call.shape(i) : call.require_rank(i, dims.size());
    if (next.size() != dims.size()) throw cannot_join(call, first, i, axis);
    for (std::size_t other = 0; other < dims.size(); ++other) {
      const std::optional<Expr> size = other == axis ? dims[axis] + next[axis] : call.unify(dims[other], next[other]);
      if (!size) throw cannot_join(call, first, i, axis);
      dims[other] = *size;
    }
  }
  call.set_shape(0, dims);
  concat_values(call, dims, axis);
}

void shapes::split(Call& call) {
  const List sizes = call.list("split", 1);
  check_split_form(call, sizes);
  const Shape dims = call.shape(0);
  const std::size_t axis = dims ? call.require_axis(call.integer("axis"), dims->size()) : 0;
  const Expr whole = dims ? (*dims)[axis] : Expr();
  const bool has_sizes = sizes.is_given && !(sizes.values && sizes.values->empty());
  if (call.has(1) && !has_sizes) {
    check_leniently(call, [&] { call.require_dim(1, 0, std::ssize(call.node().outputs), "the number of outputs"); });
  }
  const std::vector<Expr> parts = has_sizes ? given_parts(call, sizes, whole) : equal_parts(call, whole);
  if (!dims) return;

  const std::optional<Dims> values = call.values(0);
  Expr start = 0;
  for (std::size_t i = 0; i < parts.size(); start = start + parts[i++]) {
    std::vector<Expr> part = to_vector(*dims);
    part[axis] = parts[i];
    call.set_shape(i, part);
    if (!values || !Call::is_small(start) || !Call::is_small(product(part))) continue;
    View view = whole_view(*dims);
    view.offset = *start.number() * view.strides[axis];
    call.set_values(i, pick(*values, view, part));
  }
}

}  // namespace onnxlint
