#include "linter/edit/edits.h"
#include "linter/edit/fields.h"
#include "linter/engine/context.h"
#include "linter/structure/call_graph.h"

namespace onnxlint::rules::aliased_domain {
namespace {

// The import of the default domain, if it is spelled only as `ai.onnx`.
const OpsetImport* aliased_import(std::span<const OpsetImport> opsets) {
  const OpsetImport* aliased = nullptr;
  for (const OpsetImport& opset : opsets) {
    if (opset.spells_default_domain) {
      aliased = &opset;
    } else if (opset.domain.empty()) {
      return nullptr;
    }
  }
  return aliased;
}

bool spellings_agree(std::span<const OpsetImport> opsets) {
  return std::ranges::all_of(opsets, [&](const OpsetImport& opset) {
    return !opset.domain.empty() || opset.version == imported_version(opsets, "");
  });
}

void respell(Edits& edits) {
  const auto respell_imports = [&](std::span<const OpsetImport> opsets) {
    for (const OpsetImport& opset : opsets) {
      if (opset.spells_default_domain)
        edits.set(opset.place, field::opset::domain, bytes_field(field::opset::domain, ""));
    }
  };
  respell_imports(edits.model().opsets);
  for (const Function& function : edits.model().functions) respell_imports(function.opsets);
  for (const Graph* graph : edits.model().graphs) {
    for (const Node& node : graph->nodes) {
      if (node.op->spells_default_domain) edits.set(node.place, field::node::domain, {});
    }
  }
}

Report advise(Report report, const Model& model) {
  report.help("set the `domain` of the nodes and opset imports to the empty string");
  const auto is_plain = [](const Function& function) {
    return !function.domain.empty() && spellings_agree(function.opsets);
  };
  if (spellings_agree(model.opsets) && std::ranges::all_of(model.functions, is_plain)) {
    report.fix("spell the default domain as the empty string", respell);
  }
  return report;
}

bool report_nodes(const Model& model, Context& context) {
  if (std::ranges::none_of(model.operators, &Operator::spells_default_domain)) return false;
  const auto& calls = context.get<CallGraph>();
  const auto is_tolerated = [&](const Node& node) {
    return node.graph == model.graph || !calls.is_loaded(*node.graph);
  };
  const auto rank = [&](const Node& node) { return std::pair(is_tolerated(node), node.label()); };
  const Node* first = nullptr;
  std::size_t count = 0;
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      if (node.op->spells_default_domain && (++count == 1 || rank(node) < rank(*first))) first = &node;
    }
  }
  if (!first) return false;
  Report report =
      advise(context.report(*first, "{} spells the default domain as `ai.onnx`", *first), model).subject("ai.onnx");
  if (count > 1) report.note("{} nodes do so", count);
  if (is_tolerated(*first)) {
    report.lower_to(Severity::warning);
  } else {
    report.note("ONNX Runtime accepts that only in the main graph, and this node is in {}", *first->graph);
  }
  return true;
}

void check(const Model& model, Context& context) {
  if (report_nodes(model, context)) return;
  for (const Function& function : model.functions) {
    const auto is_standard = [](const Node& node) { return node.op->domain.empty(); };
    if (!aliased_import(function.opsets) || std::ranges::none_of(function.body->nodes, is_standard)) continue;
    advise(context.report(function, "{} imports the default domain as `ai.onnx`", function), model)
        .subject(qualified_name(function));
  }
  if (const OpsetImport* opset = aliased_import(model.opsets)) {
    advise(context.report(*opset, "the model imports the default domain as `ai.onnx`"), model)
        .subject("ai.onnx")
        .lower_to(Severity::warning);
  }
}

}  // namespace

extern const Rule rule{
    .id = "aliased-domain",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "The default domain is written as `ai.onnx` rather than as the empty string.",
            .why = "The standard treats the two as one, but `onnx.checker` and shape inference know only the "
                   "empty string. ONNX Runtime accepts the long form in the main graph and in the model's "
                   "imports, where it is a warning, and refuses it in subgraphs and functions.",
            .remedy = "Set the `domain` of the nodes and of the opset import to the empty string.",
            .fix = "Safe: spells it as the empty string everywhere. There is none if the two spellings are imported at "
                   "different versions.",
            .quiet = "An import of `ai.onnx` beside one of the empty string, if no node uses it.",
            .example = R"(<ir_version: 8, opset_import: ["ai.onnx" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  y = ai.onnx.Relu(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::aliased_domain
