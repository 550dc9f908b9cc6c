// Col2Im. ONNX Runtime's kernel checks no rank, and no size against another.

#include "linter/shapes/operators/shared_checks.h"
#include "linter/shapes/operators/window.h"

namespace onnxlint {
namespace {

enum ColumnsInput : std::uint8_t { columns_input, image_input, block_input };

Expr count_spatial_axes(Call& call) {
  call.require_rank(block_input, 1);
  return call.require_dim(block_input, 0, call.require_rank(image_input, 1)[0], "the length of `image_shape`");
}

Dims positive_sizes(Call& call, ColumnsInput input, std::size_t axes) {
  const Dims sizes = call.values(input).value_or(call.arena().array<Expr>(axes));
  if (std::ranges::none_of(sizes, [](const Expr& size) { return is_at_most(size, 0); })) return sizes;
  throw call.fault(FaultKind::shape, "{} is given the sizes {} in {}", call.node(), shape_text(sizes), call.name(input))
      .help("make each size 1 or more")
      .tolerated(input == image_input && !has_negative(sizes));
}

}  // namespace

void shapes::columns_to_image(Call& call) {
  const Dims columns = call.require_rank(columns_input, 3);
  const Expr length = tolerating_if(true, [&] { return count_spatial_axes(call); });
  if (!Call::is_small(length)) return;
  const auto axes = static_cast<std::size_t>(*length.number());
  const Window window(call, axes);
  const Dims image = positive_sizes(call, image_input, axes);
  const Dims block = positive_sizes(call, block_input, axes);

  const Expr channels = floor_div(columns[1], product(block));
  if (channels.number() && differ(channels * product(block), columns[1])) {
    throw call
        .fault(FaultKind::shape, "{} cannot divide axis 1 of {}, of size {}, into blocks of shape {}", call.node(),
               call.name(columns_input), columns[1], shape_text(block))
        .help("that axis must hold channels * {} elements", product(block))
        .settled();
  }
  Expr blocks = 1;
  for (std::size_t axis = 0; axis < axes; ++axis) blocks = blocks * window.positions(axis, image[axis], block[axis]);
  call.require_dim(columns_input, 2, blocks, "the number of blocks in the image");
  call.set_shape(0, concatenated({columns.first(1), Dims(&channels, 1), image}));
}

}  // namespace onnxlint
