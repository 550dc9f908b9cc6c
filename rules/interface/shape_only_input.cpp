#include "linter/engine/context.h"
#include "linter/shapes/inference.h"
#include "linter/structure/chains.h"
#include "linter/structure/dependence.h"
#include "linter/structure/liveness.h"

namespace onnxlint::rules::shape_only_input {
namespace {

// The resize whose target size is computed from a value.
struct SizedResizes : ChainEnds {
  explicit SizedResizes(Analyses& analyses) : ChainEnds(analyses, step_at) {}

  static ChainStep step_at(const Use& use, Analyses& analyses) {
    if (has_trait(*use.node, Trait::resizes)) return use.input > 0 ? ChainStep::found : ChainStep::stop;
    const Value* result = use.node->output(0);
    const bool is_activation =
        result && analyses.get<Inference>().of(result).rank() > 1U && analyses.get<Dependence>().on_input_data(*result);
    return is_activation ? ChainStep::stop : ChainStep::pass;
  }
};

bool is_size_reference(const ValueInfo& input, Context& context) {
  const bool is_dynamic = !input.type || !input.type->shape || !std::ranges::all_of(*input.type->shape, &Dim::is_fixed);
  return is_dynamic && context.get<SizedResizes>().of(input.value);
}

void check(const Model& model, Context& context) {
  const auto& liveness = context.get<Liveness>();
  for (const ValueInfo& input : model.graph->inputs) {
    const Value& value = *input.value;
    if (!value.is_required_input() || value.is_output || value.uses.empty() || !liveness.is_live(value)) continue;
    const auto ignores_it = [&](const Use& use) {
      return !liveness.is_live(*use.node) || ignores_elements(*use.node, use.input);
    };
    if (!std::ranges::all_of(value.uses, ignores_it) || is_size_reference(input, context)) continue;
    context.report(value, "only the shape of input {} is read, never its elements", value)
        .help("if its values should matter, look in {} for a `ones_like` or `zeros_like` that replaces them",
              context.choose({.pytorch = "`forward`", .otherwise = "the model's code"}));
  }
}

}  // namespace

extern const Rule rule{
    .id = "shape-only-input",
    .category = Category::interface,
    .severity = Severity::note,
    .manual =
        {
            .summary = "An input of which only the shape is read.",
            .why = "Its values have no effect. That may be meant, but it is also what is left of a mask that the "
                   "traced code replaced with ones.",
            .remedy = "If the values should matter, export the path of `forward` that uses them.",
            .quiet = "A dynamic input that gives its size to a `Resize`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,4] x, float[N,4] mask) => (float[N,4] y) {
  size = Shape(mask)
  ones = ConstantOfShape<value = float[1] {1}>(size)
  y = Mul(x, ones)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::shape_only_input
