// Resize, Upsample and CenterCropPad.

#include <cmath>
#include <numeric>

#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

constexpr std::size_t roi_input = 1;
constexpr std::size_t scales_input = 2;
constexpr std::size_t sizes_input = 3;

// ONNX Runtime multiplies in single precision, where 10 * 0.7 is 7 although the stored scale is a little less. A
// fraction stands in for the scale only if that rounding cannot take a whole product to the number below.
Expr scaled(const Expr& size, float scale) {
  constexpr float largest_size = 0x1p62F;
  constexpr double half_a_step = 0x1p-25;
  constexpr std::int64_t largest_denominator = 1024;
  if (const std::optional<std::int64_t> number = size.number()) {
    const float result = static_cast<float>(*number) * scale;
    return result < largest_size ? Expr(static_cast<std::int64_t>(result)) : Expr();
  }
  for (std::int64_t denominator = 1; denominator <= largest_denominator && scale < fixed_point_one; ++denominator) {
    const std::int64_t numerator = std::llround(static_cast<double>(scale) * static_cast<double>(denominator));
    const double fraction = static_cast<double>(numerator) / static_cast<double>(denominator);
    if (static_cast<float>(fraction) != scale) continue;
    return scale >= fraction * (1 - half_a_step) ? floor_div(size * numerator, denominator) : Expr();
  }
  return {};
}

// ONNX Runtime reads the elements whatever their shape.
void check_is_list(Call& call, std::size_t input) {
  check_leniently(call, [&] { settling_if(call.in(input).constant != nullptr, [&] { call.require_rank(input, 1); }); });
}

void check_scales(const Call& call, std::span<const double> scales) {
  const bool only_enlarges = call.is("Upsample");
  for (const double scale : scales) {
    if (std::isfinite(scale) && (only_enlarges ? scale >= 1 : scale > 0)) continue;
    throw call
        .fault(FaultKind::shape, "{} has a scale of {:g}, but each must be {}", call.node(), scale,
               only_enlarges ? "at least 1" : "finite and greater than 0")
        .help("use 1 for an axis that keeps its size{}", only_enlarges ? ", and `Resize` to shrink one" : "");
  }
}

// `Resize` alone takes an empty list for all axes.
bool names_axes(const Call& call) {
  return call.given("axes") && !(call.is("Resize") && call.items<std::int64_t>("axes").empty());
}

// The axes that the scales or sizes speak of.
std::vector<std::size_t> chosen_axes(const Call& call, std::size_t rank) {
  if (names_axes(call)) return call.require_axes(call.items<std::int64_t>("axes"), rank);
  std::vector<std::size_t> axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

void require_one_per_axis(const Call& call, const Expr& count, std::size_t axes, std::string_view noun) {
  if (!count.number() || count.is(static_cast<std::int64_t>(axes))) return;
  const bool has_axes = names_axes(call);
  // The function body of `CenterCropPad` broadcasts a single size.
  throw call
      .fault(FaultKind::shape, "{} has {}, but {}", call.node(), count_of(*count.number(), noun),
             has_axes ? fmt::format("`axes` names {}", count_of(axes, "axis", "axes"))
                      : fmt::format("{} has shape {}", call.name(0), shape_text(*call.shape(0))))
      .help("give one {} for each {}", noun, has_axes ? "of those axes" : "axis, the batch and the channels included")
      .tolerated(call.is("CenterCropPad") && (count.is(1) || axes == 0));
}

// `scales` is empty if only their `count` may be known, and holds 0 for each that is unknown.
void resize_by_scales(Call& call, const std::vector<double>& scales, const Expr& count) {
  if (!call.shape(0)) {
    if (Call::is_small(count) && !call.given("axes")) call.set_shape(0, unknown_dims(*count.number()));
    return;
  }
  std::vector<Expr> dims = to_vector(*call.shape(0));
  const std::vector<std::size_t> axes = chosen_axes(call, dims.size());
  require_one_per_axis(call, count, axes.size(), "scale");
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const bool is_known = scales.size() == axes.size() && scales[i] > 0;
    dims[axes[i]] = is_known ? scaled(dims[axes[i]], static_cast<float>(scales[i])) : Expr();
  }
  call.set_shape(0, dims);
}

void resize_by_scale_input(Call& call, std::size_t input) {
  check_is_list(call, input);
  std::vector<double> scales = call.reals(input).value_or(std::vector<double>());
  check_scales(call, scales);
  if (scales.empty() && call.shape(0)) {
    // Scales that are computed from shapes may still have some constants among them, such as the 1 for the batch.
    const Dims partly_known = call.values(input).value_or(Dims());
    for (const Expr& scale : partly_known) {
      scales.push_back(static_cast<float>(scale.number().value_or(0)) / fixed_point_one);
    }
  }
  resize_by_scales(call, scales, call.in(input).count());
}

// Scales all the chosen axes by one factor, so that none exceeds, or none falls short of, the size in `dims`.
void keep_aspect_ratio(std::vector<Expr>& dims, Dims before, const std::vector<std::size_t>& axes, bool must_fit) {
  static constexpr std::int64_t largest_size = std::int64_t{1} << 30;
  if (axes.size() == 1) return;
  const auto real = [](const Expr& size) { return static_cast<float>(*size.number()); };
  const auto is_plain = [](const Expr& size) { return size.number() > 0 && size.number() < largest_size; };
  std::vector<float> ratios;
  for (const std::size_t axis : axes) {
    if (is_plain(dims[axis]) && is_plain(before[axis])) ratios.push_back(real(dims[axis]) / real(before[axis]));
  }
  for (const std::size_t axis : axes) {
    dims[axis] = {};
    if (ratios.size() < axes.size()) continue;
    dims[axis] = std::llround(real(before[axis]) * (must_fit ? std::ranges::min(ratios) : std::ranges::max(ratios)));
  }
}

// Sets the chosen axes to the sizes in an input.
void resize_to_sizes(Call& call, std::size_t input, std::string_view policy) {
  const std::optional<Dims> sizes = call.list({}, input).values;
  if (sizes && has_negative(*sizes)) {
    throw call.fault(FaultKind::shape, "{} is asked for the sizes {}", call.node(), shape_text(*sizes))
        .help("give each size in full: a negative one does not mean \"keep\" here")
        .tolerated(!call.is("Resize") || policy == "not_smaller")
        .settled();
  }
  const Shape before = call.shape(0);
  if (!before) {
    if (sizes && !call.given("axes") && policy == "stretch") call.set_shape(0, to_vector(*sizes));
    return;
  }
  const std::vector<std::size_t> axes = chosen_axes(call, before->size());
  require_one_per_axis(call, call.in(input).count(), axes.size(), "size");
  std::vector<Expr> dims = to_vector(*before);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    dims[axes[i]] = sizes && i < sizes->size() ? (*sizes)[i] : Expr();
    if (!call.is("Resize") || policy != "stretch" || !dims[axes[i]].is(0) || !is_at_most(1, (*before)[axes[i]]))
      continue;
    throw call
        .fault(FaultKind::shape, "{} is asked to resize axis {} from {} to 0", call.node(), axes[i], (*before)[axes[i]])
        .help("give each size in full: 0 does not mean \"keep\" here")
        .tolerated(!(*before)[axes[i]].number());
  }
  if (policy != "stretch") keep_aspect_ratio(dims, *before, axes, policy == "not_larger");
  call.set_shape(0, dims);
}

// ONNX Runtime has one implementation for all opsets, and so takes each value at any of them.
void report_foreign_value(const Call& call, std::string_view attribute, std::string_view opsets) {
  call.report(call.fault(FaultKind::opset, "attribute {} of {} is {}, which the operator does not have at opset {}",
                         quote(attribute), call.node(), quote(call.string(attribute)),
                         call.node().op->opset.value_or(0))
                  .note("that value belongs to `Resize` at {}", opsets)
                  .help("export again at such an opset, or choose another value")
                  .tolerated());
}

void check_modes(const Call& call) {
  const std::string_view mode = call.require_one_of("mode", {"nearest", "linear", "cubic"});
  if (call.version() < 11) {
    if (mode == "cubic") report_foreign_value(call, "mode", "opset 11 or later");
    return;
  }
  check_strictly_if(mode == "nearest" && !call.string("nearest_mode").empty(), call, [&] {
    call.require_one_of("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
  });
  constexpr std::string_view transformation = "coordinate_transformation_mode";
  const std::string_view value = call.string(transformation);
  if (value == "tf_half_pixel_for_nn") {
    if (call.version() >= 13) report_foreign_value(call, transformation, "opsets 11 and 12");
  } else if (value == "half_pixel_symmetric" && call.version() < 19) {
    report_foreign_value(call, transformation, "opset 19 or later");
  } else {
    call.require_one_of(transformation, {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
                                         "asymmetric", "tf_crop_and_resize"});
  }
}

void check_region(Call& call) {
  if (call.string("coordinate_transformation_mode") != "tf_crop_and_resize" || !call.shape(0)) return;
  const Expr bounds = 2 * static_cast<std::int64_t>(chosen_axes(call, call.shape(0)->size()).size());
  const Expr count = call.in(roi_input).count();
  // With `axes`, ONNX Runtime reads what it needs without counting.
  check_strictly_if(differ(count, bounds) && !call.given("axes"), call,
                    [&] { call.require_shape(roi_input, {bounds}, "[2 * resized axes]"); });
}

bool is_stored(const Call& call, std::size_t input) {
  const Node* producer = call.node().input(input)->producer;
  return call.in(input).constant && (!producer || producer->is("Constant"));
}

Fault scales_and_sizes(const Call& call) {
  return call.fault(FaultKind::arity, "{} is given both scales ({}) and sizes ({})", call.node(),
                    call.name(scales_input), call.name(sizes_input));
}

}  // namespace

void shapes::resize(Call& call) {
  check_modes(call);
  if (call.version() < 11) {
    resize_by_scale_input(call, 1);
    return;
  }
  const std::string_view policy =
      call.require_one_of("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
  check_region(call);
  const auto count = [&](std::size_t input) { return call.has(input) ? call.in(input).count() : 0; };
  const Expr scales = count(scales_input);
  const Expr sizes = count(sizes_input);
  if (scales.is(0) && sizes.is(0)) {
    throw call.fault(FaultKind::arity, "{} is given neither scales nor sizes", call.node())
        .help("pass `scales` as its third input, or `sizes` as its fourth")
        .tolerated(!call.always_runs());
  }
  if (scales.number() > 0 && sizes.number() > 0) {
    throw scales_and_sizes(call)
        .help("keep one, and pass {} for the other", call.version() < 13 ? "an empty tensor" : "an empty name")
        .tolerated(!call.always_runs());
  }
  if (call.version() >= 13 && !sizes.is(0) && call.has(scales_input) && !is_stored(call, scales_input)) {
    call.report(scales_and_sizes(call)
                    .note("an empty `scales` counts as absent only if it is a constant")
                    .help("pass an empty name for `scales`")
                    .tolerated());
  }
  if (sizes.is(0) || scales.number() > 0) {
    if (policy != "stretch") {
      call.report(call.fault(FaultKind::attribute,
                             "`keep_aspect_ratio_policy` of {} is {}, which applies only to sizes", call.node(),
                             quote(policy))
                      .help("remove it, or pass `sizes` in place of `scales`")
                      .tolerated());
    }
    resize_by_scale_input(call, scales_input);
  } else if (scales.is(0) || sizes.number() > 0) {
    check_is_list(call, sizes_input);
    resize_to_sizes(call, sizes_input, policy);
  } else if (call.shape(0)) {
    call.set_shape(0, unknown_dims(call.shape(0)->size()));
  }
}

void shapes::upsample(Call& call) {
  std::vector<double> scales(call.items<float>("scales").begin(), call.items<float>("scales").end());
  if (call.version() < 7) {
    call.require_one_of("mode", {"nearest", "bilinear"});
    call.require_rank(0, 4);
    scales = {1, 1, call.real("height_scale"), call.real("width_scale")};
  } else {
    check_modes(call);
  }
  if (call.version() >= 9) {
    resize_by_scale_input(call, 1);
    return;
  }
  check_scales(call, scales);
  resize_by_scales(call, scales, std::ssize(scales));
}

void shapes::crop_or_pad(Call& call) {
  check_is_list(call, 1);
  resize_to_sizes(call, 1, "stretch");
}

}  // namespace onnxlint
