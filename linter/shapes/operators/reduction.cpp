// Operators that work along axes: reductions, softmax and running totals.

#include <utility>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

std::vector<Expr> without_axes(const Call& call, Dims dims, const std::vector<std::size_t>& axes) {
  const bool keeps = call.integer("keepdims") == 1;
  std::vector<Expr> result;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    const bool is_reduced = axes.empty() || std::ranges::find(axes, axis) != axes.end();
    if (!is_reduced || keeps) result.push_back(is_reduced ? 1 : dims[axis]);
  }
  return result;
}

void reduce_values(Call& call) {
  // Sums and products of floats are rounded.
  const bool is_followed =
      call.out(0).count().is(1) && (!is_float(call.in(0).element) || call.is("ReduceMax") || call.is("ReduceMin"));
  const std::optional<Dims> values = is_followed ? call.values(0) : std::nullopt;
  if (!values || values->empty()) return;
  const auto fold = [&](Expr (*combine)(const Expr&, const Expr&)) {
    Expr result = values->front();
    for (const Expr& next : values->subspan(1)) result = combine(result, next);
    call.set_values(0, {result});
  };
  if (call.is("ReduceProd")) fold(operator*);
  if (call.is("ReduceSum")) fold(operator+);
  if (call.is("ReduceMax")) fold(max);
  if (call.is("ReduceMin")) fold(min);
}

}  // namespace

void shapes::reduce(Call& call) {
  check_range(call, "noop_with_empty_axes", 0, 1, Runtime::tolerates);
  call.require_rank(1, 1);
  const Shape dims = call.shape(0);
  const std::optional<std::vector<std::int64_t>> axes = call.list("axes", 1).numbers();
  if (axes && axes->empty() && call.integer("noop_with_empty_axes") == 1) {
    call.copy_shape(0, 0);
  } else if (axes && !axes->empty() && call.in(0).rank() == 0U) {
    throw call
        .fault(FaultKind::index, "{} reduces the axes {} of {}, which is a scalar", call.node(), list_text(*axes),
               call.name(0))
        .help("a scalar has no axes: remove the node")
        .tolerated();
  } else if (axes && dims) {
    call.set_shape(0, without_axes(call, *dims, call.require_axes(*axes, dims->size(), true)));
    reduce_values(call);
  } else if (dims && call.integer("keepdims") == 1) {
    call.set_shape(0, unknown_dims(dims->size()));
  } else if (axes && axes->empty() && call.integer("keepdims") != 1) {
    call.set_shape(0, {});
  }
}

void shapes::arg_extreme(Call& call) {
  const Shape dims = call.shape(0);
  if (!dims) return;
  // ONNX Runtime's kernel takes any axis of a scalar.
  const std::size_t axis =
      tolerating_if(dims->empty(), [&] { return call.require_axis(call.integer("axis"), dims->size()); });
  const std::vector<Expr> result = without_axes(call, *dims, {axis});
  if ((*dims)[axis].is(0) && is_at_most(1, product(result))) {
    throw call
        .fault(FaultKind::shape, "{} has nothing to choose from, since axis {} of {} has size 0", call.node(), axis,
               call.name(0))
        .help("guard the node with an `If`, or give the axis at least one element");
  }
  call.set_shape(0, result);
}

void shapes::softmax(Call& call) {
  const std::int64_t axis = call.integer("axis");
  // ONNX Runtime keeps only the low 32 bits.
  check_strictly_if(std::in_range<std::int32_t>(axis), call, [&] {
    if (const Shape dims = call.shape(0)) call.require_axis(axis, dims->size());
  });
  call.copy_shape(0, 0);
}

void shapes::accumulate(Call& call) {
  for (const char* flag : {"exclusive", "reverse"}) check_range(call, flag, 0, 1);
  call.require_rank_at_least(0, 1);
  call.require_scalar(1);
  if (const auto axis = call.scalar(1).number(); axis && call.shape(0))
    call.require_axis(*axis, call.shape(0)->size(), "the axis");
  call.copy_shape(0, 0);
}

void shapes::accumulate_logarithms(Call& call) {
  call.require_rank_at_least(0, 1);
  if (const Shape dims = call.shape(0)) call.require_axis(call.integer("axis"), dims->size());
  call.copy_shape(0, 0);
}

}  // namespace onnxlint
