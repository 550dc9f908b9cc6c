#include "linter/edit/removal.h"
#include "linter/engine/context.h"
#include "linter/structure/liveness.h"
#include "linter/text/mapped.h"

namespace onnxlint::rules::unused_input {
namespace {

// `budget` is how many more dead nodes may be gone through.
void offer_removal(Report& report, const Value& input, std::size_t& budget, Context& context) {
  const auto& expected = context.contract().inputs;
  if (expected && std::ranges::count(*expected, input.name, &ExpectedValue::name) > 0) return;
  if (budget == 0 && !input.uses.empty()) return;
  const auto dead = with_readers(*input.graph, mapped(input.uses, &Use::node), context.get<Liveness>());
  budget -= std::min<std::size_t>(budget, dead ? dead->size() : context.model().node_count);
  if (!dead || !may_remove_values(context.model())) return;
  const bool is_trained = may_be_trained(*dead, context.model(), context.get<Liveness>());
  const std::string title = fmt::format("remove input {}; a caller that still passes it will fail{}", input,
                                        is_trained ? ", and what its readers may have learned is lost" : "");
  report.unsafe_fix(title, [&](Edits& edits) {
    remove_nodes(edits, *dead, context.get<Annotations>());
    remove_value(edits, input);
  });
}

void check(const Model& model, Context& context) {
  // Many inputs may feed one long dead branch. The rest get their fixes once the first has removed it.
  std::size_t budget = std::size_t{16} * model.node_count;
  for (const ValueInfo& input : model.graph->inputs) {
    const Value& value = *input.value;
    if (!value.is_required_input() || context.get<Liveness>().is_live(value)) continue;
    Report report = context.report(value, "input {} has no effect on any output", value);
    if (!value.uses.empty())
      report.note("{} reads it, but nothing that comes of it reaches an output", *value.uses.front().node);
    report.help("if it should matter, find where {} ignores it; otherwise leave it out of the export",
                context.choose({.pytorch = "`forward`", .otherwise = "the model"}));
    offer_removal(report, value, budget, context);
  }
}

}  // namespace

extern const Rule rule{
    .id = "unused-input",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "An input that reaches no output.",
            .why =
                "Callers must supply it and will believe that it matters, yet the results are the same whatever they "
                "pass. Often a flag switched off the branch that reads it, or the model was cut down and the input "
                "left behind.",
            .remedy = "If the input should matter, export with the configuration in which `forward` uses it. Otherwise "
                      "remove it from the example arguments. If old clients still send it, accept it with `[[allow]]`.",
            .fix = "Unsafe: removes the input, and the dead nodes that read it. There is none for an input that the "
                   "contract names.",
            .quiet =
                "An input that is read only inside an `If`, `Loop` or `Scan`, or only for its shape. An input with an "
                "initializer is left to `orphan-initializer`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] image, float[N,4] lidar) => (float[N,3] y) {
  y = Relu(image)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::unused_input
