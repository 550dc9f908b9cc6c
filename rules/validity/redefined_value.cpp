#include "linter/engine/context.h"
#include "linter/model/name_map.h"
#include "linter/structure/chains.h"
#include "linter/structure/scopes.h"

namespace onnxlint::rules::redefined_value {
namespace {

constexpr Advice rename_output{
    .pytorch = "pick another name in `output_names`: the exporter gives this one to a value inside the model too",
    .otherwise = "pick another name for the model's output: a value inside the model has this one too",
};

std::string origin_of(const Value& value) {
  if (value.producer) return fmt::format("an output of {}", *value.producer);
  return value.input ? "an input" : "an initializer";
}

// ONNX Runtime keeps the main graph's constants in a table, where a later one replaces an earlier.
bool is_tolerated(const Value& first, const Value& again) {
  const auto is_computed = [](const Value& value) { return value.producer && !is_constant_node(value.producer); };
  if (first.graph->owner || is_computed(first) || is_computed(again)) return false;
  if (first.graph->function) return first.input != nullptr;
  return !again.input || first.is_initializer();
}

void report_repeat(const Value& again, Context& context) {
  const Value& first = *again.redefines();
  const Graph& graph = *again.graph;
  const auto report = [&] {
    if (again.input) {
      return context.report({graph, *again.input}, "{} is listed twice among the inputs of {}", again, graph)
          .help("remove one entry, or rename it if they are different inputs");
    }
    if (!again.producer) {
      return context.report(again, "{} has two initializers named {}", graph, again)
          .help("keep one; if they differ, rename one, and the node inputs that mean it");
    }
    if (again.producer == first.producer) {
      return context.report(again, "{} writes {} twice", *again.producer, again).help("give each output its own name");
    }
    const bool is_chosen_name = first.is_output && graph.role == GraphRole::main;
    return context.report(again, "{} writes {}, which is already {}", *again.producer, again, origin_of(first))
        .help("{}", is_chosen_name
                        ? context.choose(rename_output)
                        : "rename this output, and the node inputs that mean it; a name can be written only once");
  };
  report().lower_to(is_tolerated(first, again) ? Severity::warning : Severity::error);
}

bool reads_only_constants_and_inputs(const Node& node) {
  constexpr std::size_t most_reads = 64;
  if (node.inputs.size() + node.captures().size() > most_reads) return false;
  bool only = true;
  node.for_each_read([&](const Value& read) { only = only && (!read.producer || is_constant_node(read.producer)); });
  return only;
}

bool is_seen_to_depend(const Node& node, const Node& on, Context& context) {
  const auto step_at = [&](const Use& /*use*/, const Value& read) {
    return read.producer == &on ? ChainStep::found : ChainStep::pass;
  };
  return context.get<Ancestry>().search(node, step_at) != nullptr;
}

// ONNX Runtime checks a subgraph against the names that come before its node: in a subgraph those earlier in the file,
// but elsewhere those earlier in an order of its own, which starts with the constants and what needs nothing else.
bool is_refused(const Value& inner, const Value& outer, Context& context) {
  if (outer.graph->owner && is_visible_at(outer, *inner.producer)) return true;
  if (outer.graph->function && is_constant_node(inner.producer)) return false;
  if (!outer.producer) return outer.is_defined();
  const Node* holder = enclosing_node(*outer.graph, inner.producer);
  if (!holder || holder == outer.producer) return false;
  if (is_constant_node(outer.producer) || is_seen_to_depend(*holder, *outer.producer, context)) return true;
  return outer.graph->role == GraphRole::main && outer.producer->id < holder->id &&
         reads_only_constants_and_inputs(*outer.producer);
}

void check_against_outer(const Value& value, Context& context) {
  for (const Value* outer = value.shadows(); outer; outer = outer->shadows()) {
    const bool refused = is_refused(value, *outer, context);
    if (!refused && !is_visible_at(*outer, *value.producer)) continue;
    Report report = context.report(value, "{} writes {}, which in {} is already {}", *value.producer, value,
                                   *outer->graph, origin_of(*outer));
    report.help("rename it inside {}; a subgraph shares the names of the graphs around it", *value.graph);
    if (!refused) {
      report.note("whether ONNX Runtime refuses this depends on the order in which it takes the nodes")
          .lower_to(Severity::warning);
    }
    return;
  }
}

void check_outputs(const Graph& graph, Context& context) {
  NameMap<int> counts;
  for (const ValueInfo& output : graph.outputs) {
    if (output.name.empty() || ++counts[output.name] != 2) continue;
    context.report({graph, output}, "{} is listed twice among the outputs of {}", output, graph)
        .help("remove one entry; for a second copy, pass the value through an `Identity` node")
        .lower_to(Severity::warning);
  }
}

void check(const Graph& graph, Context& context) {
  for (const Value* value : graph.values) {
    if (value->redefines()) {
      const bool is_parameter = value->input && graph.role == GraphRole::function_body;  // See `invalid-function`.
      if (!value->name.empty() && !is_parameter) report_repeat(*value, context);
    } else if (value->shadows() && value->producer) {
      check_against_outer(*value, context);
    }
  }
  if (graph.role == GraphRole::main) check_outputs(graph, context);
}

}  // namespace

extern const Rule rule{
    .id = "redefined-value",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "One name stands for two values.",
            .why = "Every name must be defined once, and a node in a subgraph may not write a name that the "
                   "graphs around it already have. Runtimes refuse the model. It is a warning where ONNX Runtime"
                   " lets it pass, as with two initializers or `Constant` nodes in the main graph: it then "
                   "silently keeps one of them.",
            .remedy = "Rename one of the two, along with the node inputs that mean it. Before joining two models, "
                      "give each a prefix with `onnx.compose.add_prefix`.",
            .quiet = "An initializer that is the default of an input of the same name. The same name in two "
                     "branches, or in a subgraph and later in the graph around it. A subgraph's input or "
                     "initializer that hides an outer name.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
  y = Sigmoid(x)
})",
        },
    .check_graph = check,
};

}  // namespace onnxlint::rules::redefined_value
