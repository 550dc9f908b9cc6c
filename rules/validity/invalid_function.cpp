#include <map>
#include <set>

#include "linter/engine/report_faults.h"
#include "linter/model/name_map.h"
#include "linter/structure/definitions.h"
#include "rules/validity/function_checks.h"

namespace onnxlint::rules::invalid_function {
namespace {

Report report_on(const Function& function, std::string_view fault, Context& context) {
  return context.report(function, "{} {}", function, fault).subject(qualified_name(function));
}

void check_names(const Function& function, std::span<const ValueInfo> entries, std::string_view side,
                 Severity of_repeat, Context& context) {
  NameMap<int> counts;
  for (const ValueInfo& entry : entries) {
    const int count = ++counts[entry.name];
    if (entry.name.empty() && count == 1) {
      report_on(function, fmt::format("has an {} without a name", side), context)
          .help("name it; only a call may leave a name empty");
    } else if (!entry.name.empty() && count == 2) {
      report_on(function, fmt::format("lists {} twice among its {}s", entry, side), context)
          .help("give each {} its own name", side)
          .lower_to(of_repeat);
    }
  }
}

// For each name, how often the function declares such an attribute.
NameMap<int> check_declared_attributes(const Function& function, Context& context) {
  NameMap<int> counts;
  const auto declare = [&](std::string_view name) {
    if (++counts[name] != 2) return;
    report_on(function, fmt::format("declares attribute {} twice", quote(name)), context)
        .help("declare it once: in `attribute_proto` if it has a default, otherwise in `attribute`")
        .lower_to(Severity::warning);
  };
  for (const std::string_view name : function.attribute_names) declare(name);
  for (const Attribute& attribute : function.attribute_defaults) declare(attribute.name);
  return counts;
}

void check_identities(const Model& model, Context& context) {
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, int> counts;
  for (const Function& function : model.functions) {
    if (function.name.empty()) {
      context.report(function, "a function in domain {} has no name", quote(domain_name(function.domain)))
          .help("name it after the `op_type` of the nodes that call it")
          .lower_to(Severity::warning);
    } else if (++counts[{function.domain, function.name, function.overload}] == 2) {
      report_on(function, "is defined more than once", context)
          .note("ONNX Runtime uses the last definition")
          .help("keep one, or tell them apart by name or `overload`")
          .lower_to(Severity::warning);
    }
  }
}

class NodeChecker {
 public:
  explicit NodeChecker(Context& context) : context_(context), functions_(context.model().functions) {
    for (const Function& function : functions_) attributes_.push_back(check_declared_attributes(function, context));
  }

  void check_call(const Node& node, const Function& callee) {
    check_counts(node, callee);
    for (const Attribute& attribute : node.attributes) {
      if (attribute.name.empty() || attribute.name.starts_with("__") || !is_newly_missed(callee, attribute.name))
        continue;
      context_.report(node, "{} sets attribute {}, which {} does not declare", node, quote(attribute.name), callee)
          .help("correct the name, or add it to the function's `attribute` list")
          .lower_to(Severity::warning);
    }
    const bool is_in_standard_domain = newest_opset(callee.domain) >= node.op->opset.value_or(0) &&
                                       !callee.domain.starts_with("ai.onnx.preview") &&
                                       !find_runtime_operator(callee.domain, callee.name);
    if (is_in_standard_domain && misplaced_.insert(&callee).second) {
      context_
          .report(node, "{} calls a function in domain {}, where runtimes look only for standard operators", node,
                  quote(domain_name(callee.domain)))
          .help("move the function and its calls to a domain of your own, and import that domain");
    }
  }

  void check_reference(const Node& node, const Attribute& attribute) {
    const Function* function = node.graph->function;
    if (!function) {
      context_
          .report(node, "attribute {} of {} refers to a function's attribute {}, but the node is in no function",
                  quote(attribute.name), node, quote(attribute.reference))
          .help("clear its `ref_attr_name` and give it the value; inlining a function must do so")
          .lower_to(node.graph->owner && attribute.filled != 0 ? Severity::error : Severity::warning);
    } else if (is_newly_missed(*function, attribute.reference)) {
      context_
          .report(node, "attribute {} of {} refers to {}, which {} does not declare", quote(attribute.name), node,
                  quote(attribute.reference), *function)
          .help("correct the name, or add it to the function's `attribute` list")
          .lower_to(Severity::warning);
    }
  }

 private:
  void check_counts(const Node& node, const Function& callee) {
    const Graph& body = *callee.body;
    if (node.inputs.size() > body.inputs.size()) {
      context_
          .report(node, "{} has {}, but {} takes only {}", node, count_of(node.inputs.size(), "input"), callee,
                  body.inputs.size())
          .help("remove the extra inputs from the call, or add them to the function");
    }
    if (node.outputs.size() != body.outputs.size()) {
      context_
          .report(node, "{} has {}, but {} returns {}", node, count_of(node.outputs.size(), "output"), callee,
                  body.outputs.size())
          .help("give the call one output for each of the function's, used or not");
    }
  }

  // True for an attribute that the function does not declare, the first time that it is asked.
  bool is_newly_missed(const Function& function, std::string_view attribute) {
    return std::exchange(attributes_[&function - functions_.data()][attribute], 1) == 0;
  }

  Context& context_;
  std::span<const Function> functions_;
  std::vector<NameMap<int>> attributes_;
  std::set<const Function*> misplaced_;
};

void check(const Model& model, Context& context) {
  check_identities(model, context);
  for (const Function& function : model.functions) {
    check_names(function, function.body->inputs, "input", Severity::warning, context);
    check_names(function, function.body->outputs, "output", Severity::error, context);
  }
  const auto& definitions = context.get<Definitions>();
  NodeChecker checker(context);
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      if (const Function* callee = definitions.callee(node)) checker.check_call(node, *callee);
      for (const Attribute& attribute : node.attributes) {
        if (!attribute.reference.empty()) checker.check_reference(node, attribute);
      }
    }
  }
  check_call_chains(model, context);
  check_function_opsets(model, context);
  report_faults(context, FaultKind::function, "make the call fit the function");
}

}  // namespace

extern const Rule rule{
    .id = "invalid-function",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A function of the model that is recursive or ill-defined, or a call that does not fit it.",
            .why = "Runtimes expand a call in place, so recursion never ends, even behind an `If`, and can crash them. "
                   "They refuse a call with too many inputs, or with more or fewer outputs than the function. ONNX "
                   "Runtime also reads a function's nodes at the model's opset, not at the function's: that is an "
                   "error if a node does not fit there, and otherwise a warning. What ONNX Runtime lets pass is a "
                   "warning: repeated definitions, inputs and attributes, undeclared attributes, and more than the "
                   "10,000 functions or 100 nested calls that `onnx.checker` allows.",
            .remedy = "Mend the function or the call as the finding says. Write recursion as a `Loop`.",
            .quiet = "A call that leaves out trailing inputs. A function that imports another opset than the "
                     "model, if its operators are the same in both.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17, "local" : 1]>
g (float[N,3] x) => (float[N,3] y) {
  y = local.Again(x)
}
<domain: "local", opset_import: ["" : 17, "local" : 1]>
Again (a) => (b) {
  b = local.Again(a)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::invalid_function
