// ONNX Runtime's own operators on tensors as data.

#include "linter/shapes/operators/runtime/checks.h"

namespace onnxlint {

// The standard later took the operator over as it was.
void shapes::sample_grid_and_type(Call& call) {
  call.set_type(0, call.in(0).element);
  sample_grid(call);
}

void shapes::invert(Call& call) {
  call.require_rank_at_least(0, 2);
  call.require_dim(0, -1, call.dim(0, -2), "the number of rows");
  call.copy_shape(0, 0);
}

void shapes::distances(Call& call) {
  call.require_one_of("metric", {"sqeuclidean", "euclidean"});
  const Dims a = call.require_rank(0, 2);
  call.require_shape(1, {{}, a[1]}, "[points, the coordinates of the first input]");
  call.set_shape(0, {a[0], call.dim(1, 0)});
}

void shapes::expand_dims(Call& call) {
  require_count(call, 1, 1, "the axis");
  const std::optional<std::int64_t> axis = call.scalar(1).number();
  const Shape dims = call.shape(0);
  if (axis && dims) call.set_shape(0, with_axis(*dims, call.require_axis(*axis, dims->size() + 1, "the axis"), 1));
}

void shapes::unfold(Call& call) {
  const Expr size = call.require_at_least("size", 1);
  const Expr step = call.require_at_least("step", 1);
  if (!call.shape(0)) return;
  std::vector<Expr> dims = to_vector(*call.shape(0));
  const std::size_t axis = call.require_axis(call.integer("dim"), dims.size(), "`dim`");
  if (!call.fits(size, dims[axis], "cuts slices of {0} from an axis of {1}")) {
    throw call.fault(FaultKind::shape, "{} cuts slices of {} from an axis of size {}", call.node(), size, dims[axis])
        .help("use a smaller `size`, or another `dim`");
  }
  dims[axis] = floor_div(dims[axis] - size, step) + 1;
  dims.push_back(size);
  call.set_shape(0, dims);
}

void shapes::crop_and_resize(Call& call) {
  require_word(call, "mode", {"bilinear", "nearest"});
  const Dims images = call.require_rank(0, 4);
  call.require_shape(1, {{}, 4}, "[regions, 4]");
  call.require_shape(2, {call.dim(1, 0)}, "[regions]");
  require_values_within(call, 2, 0, images[0] - 1, "image");
  call.require_shape(3, {2}, "[height and width]");
  require_values_within(call, 3, 1, {}, "size");
  const std::vector<Expr> sizes = call.shape(3) && call.values(3) ? to_vector(*call.values(3)) : unknown_dims(2);
  call.set_shape(0, {call.dim(1, 0), images[1], sizes[0], sizes[1]});
}

void shapes::hash(Call& call) {
  call.set_type(0, call.integer("positive", 1) == 1 ? ElementType::uint32 : ElementType::int32);
  call.copy_shape(0, 0);
}

void shapes::list_unique(Call& call) {
  call.set_shape(1, to_vector(call.require_rank(0, 1)));
  for (const std::size_t output : {0, 2}) call.set_shape(output, unknown_dims(1));
}

void shapes::block_repeats(Call& call) {
  call.require_at_least("ngram_size", 1);
  call.require_shape(1, {call.require_rank(0, 2)[0], {}}, "[batch, vocabulary]");
  call.copy_shape(0, 1);
}

}  // namespace onnxlint
