#include <set>

#include "linter/edit/edits.h"
#include "linter/edit/fields.h"
#include "linter/engine/context.h"
#include "linter/ops/constant_node.h"
#include "linter/ops/runtime_operators.h"
#include "linter/ops/schema.h"
#include "linter/structure/call_graph.h"

namespace onnxlint::rules::missing_opset_import {
namespace {

std::optional<std::int64_t> certain_version(std::string_view domain, const Model& model) {
  std::set<std::int64_t> imported;
  const auto collect = [&](std::span<const OpsetImport> opsets) {
    if (const std::optional<std::int64_t> version = imported_version(opsets, domain)) imported.insert(*version);
  };
  collect(model.opsets);
  for (const Function& function : model.functions) collect(function.opsets);
  if (!imported.empty())
    return imported.size() == 1 && *imported.begin() >= 1 ? std::optional(*imported.begin()) : std::nullopt;
  if (domain == "com.microsoft") return 1;

  std::int64_t version = 1;
  for (const Operator* op : model.operators) {
    if (op->domain != domain || op->function) continue;
    const std::vector<const Schema*> history = schema_history(domain, op->type, op->custom);
    if (history.size() != 1) return std::nullopt;
    version = std::max(version, history.front()->since);
  }
  return version;
}

// Where the model has no import, ONNX Runtime takes the newest version of each operator.
bool means_newest(std::string_view domain, std::int64_t version, const Model& model) {
  return std::ranges::all_of(model.operators, [&](const Operator* op) {
    if (op->domain != domain || op->opset) return true;
    const std::vector<const Schema*> history = schema_history(domain, op->type, op->custom);
    return history.empty() || history.back()->since <= version;
  });
}

void offer_import(Report& report, const Node& node, const Model& model) {
  const std::string_view domain = node.op->domain;
  const std::optional<std::int64_t> version = certain_version(domain, model);
  if (!version || (!node.graph->function && !means_newest(domain, *version, model))) return;
  report.fix(fmt::format("import {} at version {}", quote(domain_name(domain)), *version), [&](Edits& edits) {
    const std::string opset =
        bytes_field(field::opset::domain, domain) + integer_field(field::opset::version, *version);
    if (const Function* function = node.graph->function) {
      edits.append(function->place, bytes_field(field::function::opset_import, opset));
    } else {
      edits.append(edits.root(), bytes_field(field::model::opset_import, opset));
    }
  });
}

// ONNX Runtime checks the imports of every function, so the fault is the whole model's if nothing calls this one.
Site site_of(const Node& node, Context& context) {
  if (!node.graph->function || context.get<CallGraph>().is_loaded(*node.graph)) return node;
  Site whole(context.model());
  whole.place = node.place;
  return whole;
}

void report_domain(const Node& node, Context& context) {
  const std::string_view domain = node.op->domain;
  const Function* function = node.graph->function;
  Report report = context.report(site_of(node, context), "{} is in domain {}, which {} does not import", node,
                                 quote(domain_name(domain)), function ? in_words(*function) : "the model");
  report.subject(domain_name(domain))
      .help("add `onnx.helper.make_opsetid(\"{}\", VERSION)` to its `opset_import`", domain);
  const Model& model = context.model();
  offer_import(report, node, model);
  if (function) {
    if (imported_version(model.opsets, domain)) report.note("the model's own import does not count in a function");
    return;
  }
  // ONNX Runtime adds the imports of the functions to the model's.
  const auto imports_it = [&](const Function& other) { return imported_version(other.opsets, domain).has_value(); };
  if (is_runtime_domain(domain)) {
    report.note("ONNX Runtime assumes the newest version that it has; other tools refuse the model")
        .lower_to(Severity::warning);
  } else if (std::ranges::any_of(model.functions, imports_it) || becomes_initializer(node)) {
    report.lower_to(Severity::warning);
  }
}

void check(const Model& model, Context& context) {
  if (model.opsets.empty()) {
    context.report(model, "the model imports no opset, so nothing says which version of each operator is meant")
        .help(
            "add `onnx.helper.make_opsetid(\"\", VERSION)` to `opset_import`, with the opset that it was written for");
    return;
  }
  std::set<std::pair<const Function*, std::string_view>> reported;
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      if (node.op->opset && becomes_initializer(node)) continue;
      const bool has_no_version = node.op->opset < 1 && (!node.op->opset || newest_opset(node.op->domain));
      if (!has_no_version || !reported.emplace(graph->function, node.op->domain).second) continue;
      if (!node.op->opset) {
        report_domain(node, context);
        continue;
      }
      context
          .report(node, "domain {} is imported at version {}, but opsets start at 1",
                  quote(domain_name(node.op->domain)), *node.op->opset)
          .subject(domain_name(node.op->domain))
          .help("set the `version` of the import to the opset that the model was written for");
    }
  }
}

}  // namespace

extern const Rule rule{
    .id = "missing-opset-import",
    .category = Category::opset,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A node uses a domain that is not imported.",
            .why =
                "Without a version, nobody can tell what the domain's operators mean, so their nodes are not checked "
                "either. It is a warning for the domains that ONNX Runtime knows (the default, `ai.onnx.ml`, "
                "`com.microsoft`), where it assumes its newest version. Any other domain, or no import at all, is an "
                "error. So is any domain that a function uses and does not import itself, even if nothing calls it.",
            .remedy = "Add the domain to the `opset_import` of the model, or of the function that holds the node.",
            .fix = "Safe: adds the import, if its version is certain: the rest of the model agrees on one, the domain "
                   "holds only the model's own functions, or each operator that is used has just one version.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  y = ai.onnx.ml.Normalizer<norm = "L2">(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::missing_opset_import
