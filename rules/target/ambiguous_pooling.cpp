#include "linter/analysis/execution.h"
#include "linter/analysis/pool_geometry.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/text/mapped.h"

namespace onnxlint::rules::ambiguous_pooling {
namespace {

using Axis = PoolGeometry::Axis;

// The padding at the end that gives each axis the size that rounding up does, with no window wholly in the padding.
std::vector<std::int64_t> equivalent_pads(const std::vector<Axis>& axes) {
  std::vector<std::int64_t> pads = mapped(axes, &Axis::pad_before);
  for (const Axis& axis : axes) {
    const std::int64_t slack = axis.slack().value_or(0);
    const std::int64_t more = (axis.stride - (slack % axis.stride)) % axis.stride;
    const bool starts_in_padding = slack + more >= axis.size.value_or(0) + axis.pad_before;
    pads.push_back(axis.pad_after + (starts_in_padding ? 0 : more));
  }
  return pads;
}

void check_rounding(const Node& node, const PoolGeometry& pool, Context& context) {
  const std::vector<Axis>& axes = pool.axes();
  const auto rounded = std::ranges::find_if(axes, [](const Axis& axis) { return axis.has_remainder() == true; });
  if (rounded == axes.end()) return;
  const std::int64_t size = rounded->size.value_or(0);
  const std::int64_t floor_size = (rounded->slack().value_or(0) / rounded->stride) + 1;
  Report report = context.report(node, "the output size of {} depends on how a runtime reads `ceil_mode`", node);
  report.note("axis {} has size {}, which gives {} rounded up and {} rounded down", rounded - axes.begin() + 2, size,
              floor_size + 1, floor_size);
  if (floor_size * rounded->stride >= size + rounded->pad_before) {
    report.note("the last window starts in the padding: PyTorch and opset 22 drop it, and older opsets keep it");
  } else if (pool.auto_pad() == "VALID") {
    report.note("with `auto_pad` set to `VALID`, some runtimes round up and others do not");
  } else {
    report.note("a converter that ignores `ceil_mode` builds a network with the smaller size");
  }
  if (std::ranges::all_of(axes, [](const Axis& axis) { return axis.slack().has_value(); })) {
    report.help("`ceil_mode = 0` with `pads = {}` gives one size everywhere", list_text(equivalent_pads(axes)));
  } else {
    report.help("pad the end of the input explicitly, and leave `ceil_mode` off");
  }
}

void check_same_padding(const Node& node, const PoolGeometry& pool, Context& context) {
  const auto is_dilated = [](const Axis& axis) { return axis.dilation > 1 && axis.kernel > 1; };
  const auto is_padded = [](const Axis& axis) { return axis.kernel > axis.stride; };
  std::string_view evidence;
  if (std::ranges::any_of(pool.axes(), is_dilated)) {
    evidence = "the specification pads for the dilated kernel, and many runtimes for the kernel alone";
  } else if (pool.ceil_mode() && std::ranges::any_of(pool.axes(), is_padded)) {
    evidence = "the node also sets `ceil_mode`, which some converters let override the padding";
  } else {
    return;
  }
  context.report(node, "the output size of {} depends on how a runtime reads `auto_pad`", node)
      .note("`auto_pad` is {}", quote(pool.auto_pad()))
      .note("{}", evidence)
      .help("give `pads` in place of `auto_pad`");
}

void check(const Node& node, Context& context) {
  if (!node.attribute("ceil_mode") && !node.attribute("auto_pad")) return;
  const PoolGeometry pool(node, context.get<Definitions>(), context.get<Inference>());
  if (!context.get<Execution>().affects_results(node)) return;
  if (pool.pads_to_same()) {
    check_same_padding(node, pool, context);
  } else if (pool.ceil_mode()) {
    check_rounding(node, pool, context);
  }
}

}  // namespace

extern const Rule rule{
    .id = "ambiguous-pooling",
    .category = Category::target,
    .severity = Severity::note,
    .manual =
        {
            .summary = "Runtimes disagree on the output size of a pool.",
            .why = "Some converters ignore `ceil_mode`, opsets differ on a last window that starts in the padding, and "
                   "`auto_pad` is combined with `ceil_mode` and `dilations` in several ways. The model is correct, but "
                   "it may become another network when it is converted. The rule needs no target.",
            .remedy = "State the padding in `pads`, and leave `ceil_mode` and `auto_pad` off.",
            .quiet = "A `ceil_mode` that changes nothing at this input size, or whose input size is not fixed, and "
                     "`auto_pad` by itself.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3,8,8] x) => (float[N,3,4,4] y) {
  y = MaxPool<kernel_shape = [3, 3], strides = [2, 2], ceil_mode = 1>(x)
})",
        },
    .operators = operators_with(Trait::pools),
    .check_node = check,
};

}  // namespace onnxlint::rules::ambiguous_pooling
