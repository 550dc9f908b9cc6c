#include "linter/edit/edits.h"
#include "linter/engine/context.h"

namespace onnxlint::rules::initializer_as_input {
namespace {

void check(const Model& model, Context& context) {
  if (model.ir_version < 4) return;
  const auto is_overridable = [](const ValueInfo& input) { return input.value->is_initializer(); };
  const auto first = std::ranges::find_if(model.graph->inputs, is_overridable);
  if (first == model.graph->inputs.end()) return;
  const auto count = std::ranges::count_if(model.graph->inputs, is_overridable);
  Report report = count == 1 ? context.report({*model.graph, *first}, "initializer {} is also an input", *first)
                             : context.report({*model.graph, *first}, "{} initializers, such as {}, are also inputs",
                                              count, *first);
  report.subject("initializers")
      .note("a caller may override such a weight, so a runtime cannot fold or pre-pack it")
      .help("{}, unless a default for an optional input is meant",
            context.choose({.pytorch = "export with `keep_initializers_as_inputs=False`",
                            .otherwise = "take the weights off `graph.input`"}));
  report.unsafe_fix(fmt::format("take {} off the inputs; callers can no longer override {}",
                                count_of(count, "initializer"), count == 1 ? "it" : "them"),
                    [&](Edits& edits) {
                      for (const ValueInfo& input : model.graph->inputs) {
                        if (is_overridable(input)) edits.remove(input.place);
                      }
                    });
}

}  // namespace

extern const Rule rule{
    .id = "initializer-as-input",
    .category = Category::interface,
    .severity = Severity::note,
    .manual =
        {
            .summary = "Weights that are also listed as inputs.",
            .why = "From IR version 4 on, that makes them defaults which a caller may override. A runtime can then not "
                   "treat them as constants, and skips optimizations such as fusing `BatchNormalization` into `Conv`. "
                   "Reported once a model.",
            .remedy = "Take them off the list of inputs, or export with `keep_initializers_as_inputs=False`.",
            .fix = "Unsafe: takes them off the list of inputs.",
            .quiet = "Models of IR version 3, which requires it.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,2] x, float[2] bias = {0.1, 0.2}) => (float[N,2] y) {
  y = Add(x, bias)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::initializer_as_input
