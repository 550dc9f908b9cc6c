#include "linter/shapes/operators/window.h"

namespace onnxlint {
namespace {

// Whether ONNX Runtime's kernel reads as many values as it needs, and leaves the rest.
bool ignores_surplus(const Call& call, std::string_view name) {
  if (call.is("DeformConv") || name == "kernel_shape" || (call.is("ConvTranspose") && name == "pads")) return false;
  return call.node().op->type.find("Conv") != std::string_view::npos;
}

// ONNX Runtime's kernels take an empty list for the default, and that of `ConvTranspose` counts only some lists.
void report_length(const Call& call, std::string_view name, std::size_t axes, std::size_t per_axis) {
  const std::span<const std::int64_t> values = call.items<std::int64_t>(name);
  const bool is_overlooked = call.is("ConvTranspose") && name != "pads" && name != "kernel_shape";
  Fault fault = call.fault(FaultKind::attribute, "attribute {} of {} is {}, but must have {} for an input with {}",
                           quote(name), call.node(), list_text(values), count_of(axes * per_axis, "value"),
                           count_of(axes, "spatial axis", "spatial axes"))
                    .help("give {} for each axis after the batch and the channels",
                          per_axis == 1 ? "one value" : "all the starts and then all the ends, one of each");
  if (!values.empty() && !is_overlooked) {
    throw std::move(fault).tolerated(values.size() > axes * per_axis && ignores_surplus(call, name));
  }
  call.report(std::move(fault).tolerated());
}

// ONNX Runtime's kernels crop where padding is negative, if loading let it pass, and work out an `output_shape` of -1
// itself.
void report_low_value(const Call& call, std::string_view name, std::int64_t least) {
  const std::span<const std::int64_t> values = call.items<std::int64_t>(name);
  const bool is_overlooked =
      name == "output_shape" ? std::ranges::min(values) == -1 : least == 0 && !call.is("DeformConv");
  Fault fault =
      call.fault(FaultKind::attribute, "attribute {} of {} is {}, but each value must be at least {}", quote(name),
                 call.node(), list_text(values), least)
          .help("{}", least == 0 ? "use values of 0 or more, and crop with `Slice`" : "use values of 1 or more");
  if (!is_overlooked) throw std::move(fault);
  call.report(std::move(fault).tolerated());
}

}  // namespace

std::span<const std::int64_t> spatial_attribute(const Call& call, std::string_view name,
                                                std::optional<std::size_t> axes, std::int64_t least,
                                                std::size_t per_axis) {
  const Attribute* attribute = call.given(name);
  if (!attribute) return {};
  const std::span<const std::int64_t> values = attribute->list<std::int64_t>();
  if (axes && values.size() != *axes * per_axis) {
    report_length(call, name, *axes, per_axis);
    return {};
  }
  if (!values.empty() && std::ranges::min(values) < least) report_low_value(call, name, least);
  return values;
}

Window::Window(Call& call, std::optional<std::size_t> axes)
    : call_(call),
      kernel_(spatial_attribute(call, "kernel_shape", axes, 1)),
      strides_(spatial_attribute(call, "strides", axes, 1)),
      dilations_(spatial_attribute(call, "dilations", axes, 1)),
      pads_(spatial_attribute(call, "pads", axes, 0, 2)) {
  // ONNX Runtime and libonnx both read an empty `auto_pad` as the default.
  if (!call.given("auto_pad") || call.string("auto_pad").empty()) return;
  auto_pad_ = call.require_one_of("auto_pad", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"});
  if (auto_pad_ == "NOTSET") return;
  is_padded_twice_ = call.given("pads") != nullptr;
  pads_ = {};
}

Expr Window::extent(std::size_t axis, const Expr& kernel_size) const { return (kernel_size - 1) * dilation(axis) + 1; }

Expr Window::slack(std::size_t axis, const Expr& size, const Expr& kernel_size) const {
  return size + (padding(axis) - extent(axis, kernel_size));
}

Expr Window::positions(std::size_t axis, const Expr& size, const Expr& kernel_size) const {
  if (pads_to_same()) return ceil_div(size, stride(axis));
  if (!call_.fits(extent(axis, kernel_size), size + padding(axis), kernel_need))
    throw does_not_fit(axis, size, kernel_size);
  return floor_div(slack(axis, size, kernel_size) + stride(axis), stride(axis));
}

Fault Window::does_not_fit(std::size_t axis, const Expr& size, const Expr& kernel_size) const {
  return call_
      .fault(FaultKind::shape, "the kernel of {} spans {} on spatial axis {}, but the input has only {} there{}",
             call_.node(), extent(axis, kernel_size), axis, size + padding(axis),
             padding(axis).is(0) ? "" : ", with its padding")
      .help("use a larger input, a smaller kernel or more padding");
}

Fault Window::padded_twice() const {
  return call_
      .fault(FaultKind::attribute, "{} has both `pads` and `auto_pad` = {}, which exclude each other", call_.node(),
             quote(auto_pad_))
      .help("remove one of them");
}

}  // namespace onnxlint
