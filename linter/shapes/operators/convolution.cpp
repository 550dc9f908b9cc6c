// Convolutions: plain, transposed, deformable and causal.

#include "linter/shapes/operators/shared_checks.h"
#include "linter/shapes/operators/window.h"

namespace onnxlint {
namespace {

// The image and the weight have one rank, so either tells it.
std::optional<std::size_t> spatial_axes(Call& call, std::size_t weight) {
  // ONNX Runtime's kernel convolves two matrices over no axes.
  const bool may_be_matrices = call.in(0).rank().value_or(2) == 2 && call.in(weight).rank().value_or(2) == 2;
  tolerating_if(may_be_matrices, [&] {
    call.require_rank_at_least(0, 3);
    call.require_rank_at_least(weight, 3);
  });
  const Shape image = call.shape(0);
  const Shape filters = call.shape(weight);
  if (image && filters && image->size() != filters->size()) {
    throw call
        .fault(FaultKind::shape,
               "{} needs its input and its weight to have one rank, but {} has shape {} and {} has {}", call.node(),
               call.name(0), shape_text(*image), call.name(weight), shape_text(*filters))
        .help("the input needs a batch axis, a channel axis and {}",
              count_of(filters->size() - 2, "spatial axis", "spatial axes"));
  }
  if (image || filters) return (image ? image : filters)->size() - 2;
  const std::size_t kernel_axes = call.items<std::int64_t>("kernel_shape").size();
  return kernel_axes > 0 ? std::optional(kernel_axes) : std::nullopt;
}

Expr kernel_size(Call& call, const Window& window, std::size_t weight, std::size_t axis) {
  const Expr stored = call.dim(weight, static_cast<std::int64_t>(axis) + 2);
  if (stored.is(0)) {
    throw call
        .fault(FaultKind::shape, "the weight {} of {} has shape {}, so its kernel is empty", call.name(weight),
               call.node(), shape_text(*call.shape(weight)))
        .help("give the kernel a size of 1 or more on each axis")
        .tolerated()
        .settled(!call.is("Conv"));
  }
  if (window.kernel().empty()) return stored;
  if (const std::optional<Expr> size = call.unify(window.kernel()[axis], stored)) return *size;
  throw call
      .fault(FaultKind::shape, "`kernel_shape` of {} is {}, but its weight {} has shape {}", call.node(),
             list_text(window.kernel()), call.name(weight), shape_text(*call.shape(weight)))
      .help("set `kernel_shape` to {}, or remove it", shape_text(call.shape(weight)->subspan(2)));
}

void require_channels(Call& call, const Image& image, std::size_t weight, const Expr& expected) {
  if (call.unify(image.channels(), expected)) return;
  Fault fault = call.fault(FaultKind::shape, "{} is given {} channels in {}, but its weight {} expects {}", call.node(),
                           image.channels(), call.name(0), call.name(weight), expected)
                    .note("the input has shape {} and the weight {}, with `group` = {}", shape_text(image.dims),
                          shape_text(*call.shape(weight)), call.integer("group", 1));
  if (image.order == Channels::first && image.dims.back().is(expected)) {
    throw std::move(fault).help("the input seems to have its channels last: transpose them to axis 1");
  }
  throw std::move(fault).help("make the layer's input channels and `group` agree with what it is given");
}

void require_whole_groups(const Call& call, const Expr& channels, std::string_view side, std::string_view attribute) {
  const std::int64_t groups = call.integer(attribute, 1);
  if (channels.number().value_or(0) % groups == 0) return;
  throw call
      .fault(FaultKind::shape, "{} cannot divide {} {} channels into {} groups", call.node(), channels, side, groups)
      .help("set {} to a divisor of {}", quote(attribute), channels);
}

void check_bias(Call& call, std::size_t bias, const Expr& channels, bool is_checked_by_runtime) {
  if (!call.has(bias) || (call.in(bias).rank() == 1U && call.dim(bias, 0).is(channels))) return;
  try {
    call.require_shape(bias, {channels}, "[output channels]");
  } catch (Fault& fault) {
    fault.advice = "give the bias one value for each output channel";
    if (!is_checked_by_runtime) fault.notes.emplace_back("ONNX Runtime does not check this, and reads what is there");
    call.report(std::move(fault).tolerated(!is_checked_by_runtime));
  }
}

void check_output_padding(const Call& call, const Window& window, std::span<const std::int64_t> extra) {
  for (std::size_t axis = 0; axis < extra.size(); ++axis) {
    if (extra[axis] < std::max(window.stride(axis), window.dilation(axis))) continue;
    throw call
        .fault(FaultKind::attribute, "`output_padding` of {} is {} on spatial axis {}, where the stride is {}",
               call.node(), extra[axis], axis, window.stride(axis))
        .help("keep it below the stride or the dilation, and add any more with `Pad`");
  }
}

}  // namespace

void infer_convolution(Call& call, const Convolution& inputs) {
  const std::int64_t groups = call.require_at_least("group", 1, 1);
  const std::optional<std::size_t> axes = spatial_axes(call, inputs.weight);
  const Window window(call, axes);
  if (window.is_padded_twice()) throw window.padded_twice();
  if (!axes) return;

  const Image image{call.require_rank(0, *axes + 2), inputs.order};
  const Expr channels = call.dim(inputs.weight, 0);
  require_channels(call, image, inputs.weight, call.dim(inputs.weight, 1) * groups);
  require_whole_groups(call, image.channels(), "input", "group");
  require_whole_groups(call, channels, "output", "group");
  if (inputs.bias) check_bias(call, *inputs.bias, channels, call.is("DeformConv"));
  const auto size_of = [&](std::size_t axis) {
    return window.positions(axis, image.spatial()[axis], kernel_size(call, window, inputs.weight, axis));
  };
  call.set_shape(0, image.resized(channels, size_of));
}

void shapes::convolve(Call& call) { infer_convolution(call, {.bias = 2}); }

void shapes::convolve_transposed(Call& call) {
  const std::int64_t groups = call.require_at_least("group", 1, 1);
  const std::optional<std::size_t> axes = spatial_axes(call, 1);
  const Window window(call, axes);
  if (window.is_padded_twice()) throw window.padded_twice();
  if (call.given("pads") && call.string("auto_pad").empty()) {
    call.report(window.padded_twice().tolerated());
  }
  if (!axes) return;
  const std::span<const std::int64_t> extra = spatial_attribute(call, "output_padding", axes, 0);
  const std::span<const std::int64_t> requested = spatial_attribute(call, "output_shape", axes, 1);
  check_output_padding(call, window, extra);

  const Image image{call.require_rank(0, *axes + 2)};
  require_channels(call, image, 1, call.dim(1, 0));
  require_whole_groups(call, call.dim(1, 0), "input", "group");
  const Expr channels = call.dim(1, 1) * groups;
  check_bias(call, 2, channels, true);
  const bool has_misfit_list = std::ranges::any_of(call.attributes(), [&](const Attribute& attribute) {
    const std::size_t length = attribute.list<std::int64_t>().size();
    return attribute.type == AttributeType::integers && attribute.name != "pads" && length != 0 && length != *axes;
  });
  const auto size_of = [&](std::size_t axis) {
    const Expr& size = image.spatial()[axis];
    const Expr overhang = window.extent(axis, kernel_size(call, window, 1, axis)) + (extra.empty() ? 0 : extra[axis]);
    const Expr full = (size - 1) * window.stride(axis) + overhang;
    if (!requested.empty()) return requested[axis] > 0 ? requested[axis] : Expr();
    if (has_misfit_list) return Expr();
    // Padding only ever crops, so a kernel shorter than the stride leaves the output short.
    if (window.pads_to_same()) return min(full, size * window.stride(axis));
    if (call.fits(window.padding(axis) + 1, full, "needs a size of {0} before it crops, and gets {1}"))
      return full - window.padding(axis);
    throw call
        .fault(FaultKind::shape, "`pads` of {} crop {} from spatial axis {} of the output, which has only {}",
               call.node(), window.padding(axis), axis, full)
        .help("use less padding or a larger input");
  };
  call.set_shape(0, image.resized(channels, size_of));
}

void shapes::convolve_deformably(Call& call) {
  const std::int64_t offset_groups = call.require_at_least("offset_group", 1, 1);
  infer_convolution(call, {.bias = 3});
  require_whole_groups(call, call.dim(0, 1), "input", "offset_group");
  const Shape result = call.out(0).shape;
  if (!result) return;
  const Expr taps = product(call.require_rank(1, result->size()).subspan(2)) * offset_groups;
  std::vector<Expr> dims = to_vector(*result);
  dims[1] = taps * static_cast<std::int64_t>(dims.size() - 2);
  call.require_shape(2, dims, "[batch,offset groups * kernel elements * spatial axes,output sizes...]");
  dims[1] = taps;
  call.require_shape(4, dims, "[batch,offset groups * kernel elements,output sizes...]");
}

void shapes::convolve_causally(Call& call) {
  call.require_one_of("activation", {"none", "silu", "swish"});
  const Dims dims = call.require_rank(0, 3);
  const Expr kernel = call.require_rank(1, 3)[2];
  call.require_shape(1, {dims[1], 1, kernel}, "[channels,1,kernel]");
  call.require_shape(2, {dims[1]}, "[channels]");
  const std::int64_t dilation = call.require_at_least("dilation", 1, 1);
  const std::vector<Expr> state{dims[0], dims[1], (kernel_size(call, Window(call, 1), 1, 0) - 1) * dilation};
  call.require_shape(3, state,
                     dilation == 1 ? "[batch,channels,kernel - 1]" : "[batch,channels,(kernel - 1) * dilation]");
  call.set_shape(0, to_vector(dims));
  call.set_shape(1, state);
}

}  // namespace onnxlint
