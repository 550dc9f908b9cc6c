#include "rules/validity/function_checks.h"

#include <map>

#include "linter/shapes/signature.h"
#include "linter/structure/call_chains.h"
#include "linter/structure/call_graph.h"
#include "linter/structure/definitions.h"
#include "rules/listing.h"

namespace onnxlint::rules {
namespace {

// The limits of `onnx.checker`.
constexpr std::size_t most_functions = 10'000;
constexpr std::size_t deepest_call = 100;

void report_recursion(const CallChains::Recursion& recursion, Context& context) {
  const Node& call = *recursion.call;
  const Function& function = *call.graph->function;
  const std::string way =
      listed_as(recursion.through, [](const Function* each) { return quote(qualified_name(*each)); });
  Report report =
      context.report(call, "{} calls itself{}", function, recursion.through.empty() ? "" : ", through " + way);
  if (call.graph->owner) report.note("the call is in a subgraph, but runtimes expand it whether that runs or not");
  report.subject(qualified_name(function)).help("write the repetition as a `Loop`, or unroll it");
}

// The nodes whose operator differs between one version of a domain and the model's.
struct Disagreement {
  const Node* node = nullptr;
  std::int64_t model_opset = 0;
  bool is_refused = false;
  std::size_t count = 0;
};

// A domain that the model does not import gets the version of the first function that does.
std::map<std::string_view, std::int64_t> effective_opsets(const Model& model) {
  std::map<std::string_view, std::int64_t> versions;
  for (const OpsetImport& opset : model.opsets) versions[opset.domain] = opset.version;
  for (const Function& function : model.functions) {
    for (const OpsetImport& opset : function.opsets) versions.emplace(opset.domain, opset.version);
  }
  return versions;
}

// ONNX Runtime copies the node into the calling graph, and reads it at the model's opset.
bool is_refused_as(const Node& node, const Definition& in_model) {
  if (node.is("Constant")) return false;
  if (!in_model.schema) return !in_model.is_tolerated();
  // Whether an attribute that is a reference will be there depends on the call.
  const auto is_reference = [](const Attribute& attribute) { return !attribute.reference.empty(); };
  return std::ranges::none_of(node.attributes, is_reference) &&
         std::ranges::any_of(check_signature(node, node.attributes, *in_model.schema), &Fault::is_certain);
}

void report_disagreement(const Disagreement& found, Context& context) {
  const Node& node = *found.node;
  const Function& function = *node.graph->function;
  Report report =
      context.report(node, "{} imports {} at opset {} and the model at {}, and {} differs between the two", function,
                     quote(domain_name(node.op->domain)), node.op->opset.value_or(0), found.model_opset, *node.op);
  report.subject(qualified_name(function))
      .note("ONNX Runtime reads the node at the model's opset{}", found.is_refused ? ", where it is invalid" : "");
  if (found.count > 1) report.note("{} nodes in functions at that opset are affected", found.count);
  report.help("write the functions and the model for the same opset");
  if (!found.is_refused) report.lower_to(Severity::warning);
}

}  // namespace

void check_call_chains(const Model& model, Context& context) {
  if (model.functions.size() > most_functions) {
    context
        .report(model, "the model has {} functions, and `onnx.checker` allows {}", model.functions.size(),
                most_functions)
        .help("share one function among equal layers, or inline them")
        .lower_to(Severity::warning);
  }
  const auto& chains = context.get<CallChains>();
  for (const CallChains::Recursion& recursion : chains.recursions()) report_recursion(recursion, context);
  const auto depth_from = [&](const Function& function) { return chains.depth_from(function); };
  const auto deepest = std::ranges::max_element(model.functions, {}, depth_from);
  if (deepest == model.functions.end() || depth_from(*deepest) <= deepest_call) return;
  context
      .report(*deepest, "calls nest {} deep from {}, and `onnx.checker` allows {}", depth_from(*deepest), *deepest,
              deepest_call)
      .subject(qualified_name(*deepest))
      .help("inline some of the functions")
      .lower_to(Severity::warning);
}

void check_function_opsets(const Model& model, Context& context) {
  if (model.functions.empty()) return;
  const auto& definitions = context.get<Definitions>();
  const std::map<std::string_view, std::int64_t> versions = effective_opsets(model);
  std::map<std::pair<std::string_view, std::optional<std::int64_t>>, Disagreement> by_import;
  for (const Graph* graph : model.graphs) {
    if (!graph->function) continue;
    for (const Node& node : graph->nodes) {
      const Definition& own = definitions.of(node);
      if (!own.schema || own.may_be_outdated) continue;
      Operator op = *node.op;
      op.opset = versions.at(op.domain);
      if (op.opset == node.op->opset) continue;
      const Definition in_model = definition_of(op);
      if (in_model.schema == own.schema || in_model.may_be_outdated) continue;

      Disagreement& found = by_import[{op.domain, node.op->opset}];
      const bool is_refused = context.get<CallGraph>().is_loaded(*graph) && is_refused_as(node, in_model);
      if (++found.count == 1 ||
          std::pair(!is_refused, node.label()) < std::pair(!found.is_refused, found.node->label())) {
        found = {&node, versions.at(op.domain), is_refused, found.count};
      }
    }
  }
  for (const auto& [import, found] : by_import) report_disagreement(found, context);
}

}  // namespace onnxlint::rules
