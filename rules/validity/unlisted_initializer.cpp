#include "linter/engine/context.h"
#include "rules/listing.h"

namespace onnxlint::rules::unlisted_initializer {
namespace {

// In the main graph, ONNX Runtime learns of such an initializer from a node or output that names it.
bool is_tolerated(const Value* value) {
  const auto is_direct = [&](Use use) { return use.node->graph == value->graph; };
  return !value->graph->owner && (value->is_output || std::ranges::any_of(value->uses, is_direct));
}

void check(const Graph& graph, Context& context) {
  const std::int64_t ir_version = context.model().ir_version.value_or(0);
  if (ir_version < 1 || ir_version > 3) return;
  std::vector<const Value*> unlisted;
  for (const Value* value : graph.values) {
    if (value->initializer && !value->input && !value->redefines() && !value->name.empty()) unlisted.push_back(value);
  }
  if (unlisted.empty()) return;
  std::ranges::sort(unlisted, {}, &Value::name);
  const bool is_refused = !std::ranges::all_of(unlisted, is_tolerated);
  const Value& first = *unlisted.front();
  Report report = context.report(first, "initializer {} is not among the inputs of {}, as IR version {} requires",
                                 first, graph, ir_version);
  note_others(report, unlisted, pointee_in_words);
  report.help("set `ir_version` to 4 or later, where an initializer need not be an input")
      .lower_to(is_refused ? Severity::error : Severity::warning);
}

}  // namespace

extern const Rule rule{
    .id = "unlisted-initializer",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "An initializer that is not an input, in a model of IR version 3 or older.",
            .why = "Before IR version 4, an initializer could only be the default of an input, and "
                   "`onnx.checker` holds old models to that. ONNX Runtime lets it pass, which makes it a warning, "
                   "only if it lies in the main graph and a node there reads it. Each graph gets one finding.",
            .remedy = "Set `model.ir_version = 4`, or list the initializers among the inputs.",
            .example = R"(<ir_version: 3, opset_import: ["" : 8]>
g (float[N,2] x) => (float[N,2] y) <float[2] bias = {0.1, 0.2}> {
  y = Add(x, bias)
})",
        },
    .check_graph = check,
};

}  // namespace onnxlint::rules::unlisted_initializer
