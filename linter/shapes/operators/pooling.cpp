// Pools, and MaxUnpool.

#include <tuple>

#include "linter/shapes/operators/shared_checks.h"
#include "linter/shapes/operators/window.h"

namespace onnxlint {
namespace {

// A last window that would begin in the padding is dropped. The specification says so only since opset 22, but ONNX
// Runtime does it at every opset.
Expr positions_rounded_up(const Window& window, std::size_t axis, const Expr& size) {
  const Expr stride = window.stride(axis);
  const Expr overhang = window.pad_after(axis) - window.extent(axis, window.kernel()[axis]) + stride;
  const Expr kept = is_at_most(overhang, 0) ? overhang : max(0, overhang - stride);
  return ceil_div(size + (window.pad_before(axis) + kept), stride);
}

Expr pooled_size(Call& call, const Window& window, std::size_t axis, const Expr& size) {
  const Expr kernel = window.kernel()[axis];
  // ONNX Runtime pads as if there were no dilation, so its result is not the specification's.
  if (window.pads_to_same()) return window.dilation(axis) == 1 ? window.positions(axis, size, kernel) : Expr();
  const bool rounds_up = call.integer("ceil_mode") == 1;
  const Expr stride = window.stride(axis);
  const Expr slack = window.slack(axis, size, kernel);
  // It rounds toward zero, so a kernel that overhangs by less than its stride has one position. Beyond that the result
  // is empty, and it fails only when the size comes out negative.
  if (is_at_most(slack, rounds_up ? 0 - stride : -1)) {
    Fault fault = window.does_not_fit(axis, size, kernel).tolerated(!is_at_most(slack, stride * -2));
    if (fault.is_certain || !call.follows_runtime()) throw std::move(fault);
    call.report(std::move(fault));
    return slack.number() ? ceil_div(slack, stride) + 1 : Expr();
  }
  std::ignore = call.fits(window.extent(axis, kernel) - stride + 1, size + window.padding(axis), kernel_need);
  if (rounds_up) return positions_rounded_up(window, axis, size);
  const Expr count = floor_div(slack + stride, stride);
  if (stride.is(1) || is_at_most(1, count)) return count;
  call.note_runtime_differs();
  return call.follows_runtime() ? max(count, 1) : count;
}

// The rank of the input, or failing that, what `kernel_shape` implies.
std::size_t pooled_axes(Call& call) {
  call.require_rank_at_least(0, 3);
  const std::size_t kernel_axes = call.items<std::int64_t>("kernel_shape").size();
  if (kernel_axes > 0) return call.in(0).rank().value_or(kernel_axes + 2) - 2;
  throw call.fault(FaultKind::attribute, "{} has no values in `kernel_shape`", call.node())
      .help("give the size of the window on each spatial axis");
}

// An earlier pool may have left nothing.
void require_elements(const Call& call) {
  if (!call.is_at_given_sizes() || !call.in(0).count().is(0) || !is_at_most(1, call.dim(0, 0))) return;
  throw call
      .fault(FaultKind::shape, "{} has nothing to pool, since {} has shape {}", call.node(), call.name(0),
             shape_text(*call.shape(0)))
      .help("use a larger input");
}

void check_norm_order(const Call& call) {
  if (call.version() < 2 || call.integer("p", 2) >= 1) return;
  call.report(call.fault(FaultKind::attribute, "`p` of {} is {}, which is not the order of a norm", call.node(),
                         call.integer("p"))
                  .help("set it to 1 or more")
                  .tolerated());
}

// ONNX Runtime asks only that the output have as many elements as the `usual` one, at whatever rank.
void check_unpooled_shape(Call& call, Dims requested, Dims usual) {
  const bool is_negative = has_negative(requested);
  if (!is_negative && call.unify(requested[0], usual[0]) && call.unify(requested[1], usual[1]) &&
      !is_at_most(product(requested) + 1, call.in(0).count()))
    return;
  throw call
      .fault(FaultKind::shape, "{} cannot unpool {}, of shape {}, to the shape {}", call.node(), call.name(0),
             shape_text(call.require_rank(0, usual.size())), shape_text(requested))
      .help("pass the whole shape of the tensor that was pooled")
      .tolerated(!is_negative && !is_at_most(product(requested) + 1, product(usual)));
}

}  // namespace

void infer_pool(Call& call, Channels order) {
  const std::size_t axes = pooled_axes(call);
  const Window window(call, axes);
  const auto is_zero = [](std::int64_t pad) { return pad == 0; };
  if (window.is_padded_twice() &&
      (window.pads_to_same() || !std::ranges::all_of(call.items<std::int64_t>("pads"), is_zero))) {
    call.report(window.padded_twice().note("ONNX Runtime follows `auto_pad`, and shape inference `pads`").tolerated());
  }
  if (const std::int64_t mode = call.integer("ceil_mode"); mode != 0 && mode != 1) {
    call.report(call.fault(FaultKind::attribute, "`ceil_mode` of {} is {}, but must be 0 or 1", call.node(), mode)
                    .note("ONNX Runtime then rounds the output size down, and shape inference rounds it up")
                    .help("use 1 to round up")
                    .tolerated());
  }
  require_elements(call);
  const Image image{call.require_rank(0, axes + 2), order};
  const auto size_of = [&](std::size_t axis) { return pooled_size(call, window, axis, image.spatial()[axis]); };
  call.set_shape(0, image.resized(image.channels(), size_of));
}

void infer_global_pool(Call& call, Channels order) {
  call.require_rank_at_least(0, 3);
  if (!call.shape(0)) return;
  require_elements(call);
  const Image image{*call.shape(0), order};
  call.set_shape(0, image.resized(image.channels(), [](std::size_t) { return 1; }));
}

void shapes::pool(Call& call) {
  check_norm_order(call);
  check_range(call, "storage_order", 0, 1);
  infer_pool(call);
  call.out(1).shape = call.out(0).shape;
}

void shapes::global_pool(Call& call) {
  check_norm_order(call);
  infer_global_pool(call);
}

void shapes::unpool(Call& call) {
  const std::size_t axes = pooled_axes(call);
  const Window window(call, axes);
  const Image image{call.require_rank(0, axes + 2)};
  call.require_shape(1, to_vector(image.dims), "[batch,channels,pooled sizes...]");
  const auto size_of = [&](std::size_t axis) {
    return (image.spatial()[axis] - 1) * window.stride(axis) + window.kernel()[axis] - window.padding(axis);
  };
  std::vector<Expr> dims = image.resized(image.channels(), size_of);
  if (call.has(2)) {
    call.require_shape(2, {std::ssize(dims)}, "[rank of the input]");
    const std::optional<Dims> requested = call.shape(2) ? call.values(2) : std::nullopt;
    if (requested) check_unpooled_shape(call, *requested, dims);
    dims = requested ? to_vector(*requested) : unknown_dims(dims.size());
  }
  if (const auto index = first_outside(call, 1, product(dims))) {
    throw call
        .fault(FaultKind::index, "{} is given the index {} in {}, but its output has {} elements", call.node(), *index,
               call.name(1), product(dims))
        .help("pass the indices from the `MaxPool` that it undoes, and the same `kernel_shape`, `strides` and `pads`");
  }
  call.set_shape(0, dims);
}

}  // namespace onnxlint
