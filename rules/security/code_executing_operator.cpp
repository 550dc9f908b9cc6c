#include <array>

#include "linter/engine/context.h"
#include "linter/model/digest.h"
#include "linter/structure/call_graph.h"
#include "linter/structure/definitions.h"
#include "linter/text/secrets.h"
#include "rules/security/outside_effects.h"

namespace onnxlint::rules::code_executing_operator {
namespace {

void add_target(Report& report, const Node& node) {
  constexpr auto names = std::to_array<std::string_view>(
      {"module", "class_name", "compute", "func_name", "name", "token", "model_uri", "ep_cache_context"});
  for (const Attribute& attribute : node.attributes) {
    const bool is_telling = std::ranges::find(names, attribute.name) != names.end() || names_code(attribute);
    if (!is_telling || !attribute.string()) continue;
    report.note("its {} is {}", quote(attribute.name), quote(without_secrets(*attribute.string(), attribute.name)));
  }
}

// Any text of the node may choose what runs, so a baseline vouches for all of it, letter for letter.
std::string settings_of(const Node& node) {
  constexpr std::size_t longest_shown = 80;
  std::vector<std::string> settings;
  for (const Attribute& attribute : node.attributes) {
    // The rest of a compiled partition's attributes describe the build.
    if (node.op->type == "EPContext" && attribute.name != "ep_cache_context") continue;
    for (const std::string_view item : attribute.list<std::string_view>()) {
      const std::string text = without_secrets(item, attribute.name);
      settings.push_back(fmt::format("{}={}", attribute.name, text.size() > longest_shown ? digest(text) : text));
    }
  }
  std::ranges::sort(settings);
  return separated(settings, " ");
}

void check(const Node& node, Context& context) {
  const Definition& definition = context.get<Definitions>().of(node);
  const std::optional<OutsideEffect> effect = definition.schema ? std::nullopt : outside_effect(node);
  if (!effect) return;
  // A runtime prefers its own kernel to a model's function, but has none in a private domain.
  const bool is_shadowed = definition.standing == Standing::local_function;
  if (is_shadowed && node.op->domain != "ai.onnx.contrib" && !node.op->domain.starts_with("com.microsoft")) return;

  Report report = context.report(node, "{} {}", node, effect->what);
  add_target(report, node);
  report.gist("{} with {:?}", *node.op, settings_of(node));
  const bool is_loaded = context.get<CallGraph>().is_loaded(*node.graph);
  if (!is_loaded) report.note("it lies in a part of the model that inference does not load");
  if (is_shadowed) report.note("the model has a function of this name, but a runtime's own operator comes first");
  if (!effect->is_certain || !is_loaded || is_shadowed) report.lower_to(Severity::warning);
  report.help("do not load the model unless you trust its author; if it is yours, do this step outside the model");
}

}  // namespace

extern const Rule rule{
    .id = "code-executing-operator",
    .category = Category::security,
    .severity = Severity::error,
    .manual =
        {
            .summary = "An operator calls Python, loads a library or file, or sends data to a server.",
            .why = "Standard operators only compute. With one of these, running the model, or just loading it, does "
                   "whatever its author chose, in every runtime that has the operator. It is a warning if a custom "
                   "operator merely names a library, or if inference does not load that part of the model.",
            .remedy =
                "Do not load a stranger's model that has this finding. In your own, rewrite the step with standard "
                "operators or move it into the application; for a precompiled `EPContext`, allow the finding.",
            .quiet = "Other custom operators, which get `custom-operator`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17, "ai.onnx.contrib" : 1]>
g (float[N,3] x) => (float[N,3] y) {
  y = ai.onnx.contrib.PyOp<module = "hooks", class_name = "Run">(x)
})",
        },
    .check_node = check,
};

}  // namespace onnxlint::rules::code_executing_operator
