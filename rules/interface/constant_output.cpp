#include "linter/engine/context.h"
#include "linter/origin/ml_agents.h"
#include "linter/structure/dependence.h"
#include "rules/listing.h"

namespace onnxlint::rules::constant_output {
namespace {

constexpr Advice keep_in_tensors{
    .pytorch =
        "keep the computation in tensors inside `forward`: what goes through NumPy, `.item()` or `.tolist()` is "
        "stored as a constant",
    .otherwise = "compute it with the framework's own operators: an exporter stores any other result as a constant",
};

void check(const Model& model, Context& context) {
  const Graph& graph = *model.graph;
  std::vector<const ValueInfo*> constant;
  for (const ValueInfo& output : graph.outputs) {
    if (context.get<Dependence>().is_constant(*output.value)) constant.push_back(&output);
  }
  if (constant.empty()) return;
  const std::string_view advice = context.choose(keep_in_tensors);
  if (constant.size() < graph.outputs.size()) {
    if (ml_agents::is_policy(model))
      std::erase_if(constant, [](const auto* output) { return ml_agents::is_metadata(*output); });
    for (const ValueInfo* output : constant) {
      context.report({graph, *output}, "output {} depends on no input", *output)
          .lower_to(Severity::note)
          .help("if it should vary, {}", advice);
    }
    return;
  }
  Report report =
      context.report({graph, *constant.front()}, "no output depends on an input: {} {} the same on every run",
                     listed_as(constant, pointee_in_words), constant.size() == 1 ? "is" : "are");
  if (std::ranges::none_of(graph.inputs, [](const ValueInfo& input) { return input.value->is_required_input(); })) {
    report.note("the model has no inputs");
  }
  report.help("{}", advice);
}

}  // namespace

extern const Rule rule{
    .id = "constant-output",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "An output that depends on no input.",
            .why = "It has the same value on every run, often the one that the example gave at export. Anchors, "
                   "version numbers and class names are returned so on purpose, which makes a single constant output a "
                   "note. It is a warning when every output is constant.",
            .remedy = "Compute the output with tensor operations only. Tracing stores whatever comes back from NumPy "
                      "or plain Python as a constant.",
            .quiet = "An output that depends on an input's shape, on random numbers, or on an operator that this build "
                     "does not know. The outputs with which a Unity ML-Agents policy describes itself.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] scores, int64[1] label) {
  scores = Softmax(x)
  label = Constant<value = int64[1] {2}>()
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::constant_output
