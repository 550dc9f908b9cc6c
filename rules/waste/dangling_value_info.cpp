#include "linter/edit/edits.h"
#include "linter/engine/context.h"
#include "rules/listing.h"

namespace onnxlint::rules::dangling_value_info {
namespace {

// Before IR version 10, exporters kept the entries for a function's values in the main graph, as `domain::name/value`.
bool describes_function_value(const ValueInfo& entry, const Model& model) {
  return !model.functions.empty() && entry.name.find("::") != std::string_view::npos;
}

void check(const Model& model, Context& context) {
  std::vector<Site> dangling;
  for (const Graph* graph : model.graphs) {
    for (const ValueInfo& entry : graph->value_infos) {
      if (!entry.value && !describes_function_value(entry, model)) dangling.emplace_back(*graph, entry);
    }
  }
  if (dangling.empty()) return;
  std::ranges::stable_sort(dangling, {}, &Site::name);
  const Site& first = dangling.front();
  Report report =
      context.report(first, "`value_info` describes {}, which is no value of {}", quote(first.name), *first.graph);
  note_others(report, dangling, [](const Site& site) { return quote(site.name); });
  report.help("clear `graph.value_info`; `onnx.shape_inference.infer_shapes` fills it anew");
  report.fix(fmt::format("remove {} from `value_info`", count_of(dangling.size(), "entry", "entries")),
             [&](Edits& edits) {
               for (const Site& site : dangling) edits.remove(*site.place);
             });
}

}  // namespace

extern const Rule rule{
    .id = "dangling-value-info",
    .category = Category::waste,
    .severity = Severity::note,
    .manual =
        {
            .summary = "Entries in `value_info` for names that do not exist.",
            .why = "They are left over from an edit, and show that the other entries may be out of date too. If "
                   "a later edit reuses one of the names, the old type is applied to the new value. The model "
                   "gets one finding.",
            .remedy = "Remove the entries, or clear `graph.value_info` and run shape inference again.",
            .fix = "Safe: removes those entries.",
            .quiet = "An entry in a subgraph for a value of a graph around it.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) <float[N,8] removed> {
  y = Relu(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::dangling_value_info
