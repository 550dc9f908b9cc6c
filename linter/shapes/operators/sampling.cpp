// Operators that sample an image at points or in regions, and the one that chooses among regions.

#include <array>

#include "linter/shapes/operators/shared_checks.h"
#include "linter/shapes/operators/window.h"
#include "linter/text/spelling.h"

namespace onnxlint {
namespace {

// Opset 20 renamed the modes when it allowed any number of spatial axes.
void check_sampling_mode(const Call& call) {
  constexpr std::array<std::array<std::string_view, 2>, 2> renamed{{{"bilinear", "linear"}, {"bicubic", "cubic"}}};
  const std::size_t own = call.version() >= 20 ? 1 : 0;
  for (const auto& names : renamed) {
    if (call.string("mode") != names.at(1 - own)) continue;
    throw call
        .fault(FaultKind::opset, "`mode` of {} is {}, which at opset {} is called {}", call.node(),
               quote(call.string("mode")), call.node().op->opset.value_or(0), quote(names.at(own)))
        .note("the modes were renamed in opset 20")
        .help("set it to {}, or export again; changing the opset number by hand does not convert the nodes",
              quote(names.at(own)));
  }
  call.require_one_of("mode", {renamed[0].at(own), "nearest", renamed[1].at(own)});
}

}  // namespace

void shapes::sample_grid(Call& call) {
  check_sampling_mode(call);
  call.require_one_of("padding_mode", {"zeros", "border", "reflection"});
  call.require_rank_at_least(0, 3);
  call.require_rank_at_least(1, 3);
  if (call.version() < 20) check_leniently(call, [&] { call.require_rank(0, 4); });
  const std::optional<std::size_t> rank = call.shape(0) ? call.in(0).rank() : call.in(1).rank();
  if (!rank) return;
  const Dims grid = call.require_rank(1, *rank);
  call.require_dim(1, -1, static_cast<std::int64_t>(*rank) - 2, "a coordinate for each spatial axis");
  std::vector<Expr> dims{call.require_dim(1, 0, call.dim(0, 0), "the batch size of the image"), call.dim(0, 1)};
  dims.insert(dims.end(), grid.begin() + 1, grid.end() - 1);
  call.set_shape(0, dims);
}

void shapes::make_affine_grid(Call& call) {
  call.require_rank(0, 3);
  call.require_rank(1, 1);
  const std::optional<Dims> size = call.list({}, 1).values;
  if (!size) return;
  if ((size->size() != 4 && size->size() != 5) || has_negative(size->subspan(2))) {
    throw call
        .fault(FaultKind::shape, "{} is asked for a grid for an image of shape {}", call.node(), shape_text(*size))
        .help("pass the sizes [N,C,H,W] or [N,C,D,H,W]");
  }
  const auto axes = std::ssize(*size) - 2;
  // ONNX Runtime has no kernel for half precision, and the function body that it runs instead checks nothing.
  check_strictly_if(bits_of(call.in(0).element) > 16, call, [&] {
    call.require_shape(0, {size->front(), axes, axes + 1}, "[batch,spatial axes,spatial axes + 1]");
  });
  std::vector<Expr> dims = to_vector(size->subspan(1));
  dims.front() = size->front();
  dims.emplace_back(axes);
  call.set_shape(0, dims);
}

void shapes::align_regions(Call& call) {
  // ONNX Runtime ignores the case of the letters.
  const std::string mode = lower_case(call.string("mode"));
  check_strictly_if(mode != "avg" && mode != "max", call, [&] { call.require_one_of("mode", {"avg", "max"}); });
  check_choice(call, "coordinate_transformation_mode", {"half_pixel", "output_half_pixel"});
  call.require_at_least("sampling_ratio", 0);
  for (const std::string_view size : {"output_height", "output_width"}) {
    check_strictly_if(call.integer(size) < 0, call, [&] { call.require_at_least(size, 1); });
  }
  const Dims image = call.require_rank(0, 4);
  call.require_shape(1, {call.require_rank(1, 2)[0], 4}, "[regions,4]");
  call.require_rank(2, 1);
  const Expr regions = call.require_dim(2, 0, call.dim(1, 0), "the number of regions");
  if (const auto index = first_outside(call, 2, image[0])) {
    throw call
        .fault(FaultKind::index, "{} takes a region from image {} of a batch of {}", call.node(), *index, image[0])
        .help("keep the values of {} from 0 to below the batch size", call.name(2));
  }
  call.set_shape(0, {regions, image[1], call.integer("output_height"), call.integer("output_width")});
}

void shapes::pool_regions(Call& call) {
  const std::span<const std::int64_t> pooled = spatial_attribute(call, "pooled_shape", 2, 1);
  const Expr regions = call.require_rank(1, 2)[0];
  call.require_shape(1, {regions, 5}, "[regions,batch index and 4 coordinates]");
  check_strictly_if(call.in(0).rank() < 4U, call, [&] { call.require_rank(0, 4); });
  if (pooled.size() == 2) call.set_shape(0, {regions, call.dim(0, 1), pooled[0], pooled[1]});
}

void shapes::suppress_overlaps(Call& call) {
  if (const std::int64_t format = call.integer("center_point_box"); format != 0 && format != 1) {
    throw call.fault(FaultKind::attribute, "`center_point_box` of {} is {}, but must be 0 or 1", call.node(), format)
        .help("use 0 for boxes given by two corners, and 1 for a center and a size");
  }
  const Dims boxes = call.require_rank(0, 3);
  call.require_shape(0, {boxes[0], boxes[1], 4}, "[batch,boxes,4]");
  call.require_shape(1, {boxes[0], call.require_rank(1, 3)[1], boxes[1]}, "[batch,classes,boxes]");
  for (std::size_t input = 2; input <= 4; ++input) check_leniently(call, [&] { call.require_scalar(input); });
  const std::vector<double> threshold = call.reals(3).value_or(std::vector<double>());
  if (threshold.size() == 1 && (threshold[0] < 0 || threshold[0] > 1)) {
    // With no boxes to select, the kernel returns before it looks.
    throw call
        .fault(FaultKind::attribute, "`iou_threshold` of {} is {:g}, but must be from 0 to 1", call.node(),
               threshold[0])
        .help("pass the overlap as a fraction; the score threshold is the next input")
        .tolerated(!is_at_most(1, call.scalar(2)));
  }
  call.set_shape(0, {call.counted_size(), 3});
}

}  // namespace onnxlint
