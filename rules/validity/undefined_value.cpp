#include <optional>

#include "linter/engine/context.h"
#include "linter/model/name_map.h"
#include "linter/ops/constant_node.h"

namespace onnxlint::rules::undefined_value {
namespace {

// Finds what an undefined name was meant to be. All searches in a model share one budget.
class Suggester {
 public:
  explicit Suggester(const Model& model) : model_(model) {}

  // A value that nothing reads is the likelier one: the broken link leaves it loose.
  std::optional<std::string_view> nearest(const Value& missing) {
    for (const bool only_loose : {true, false}) {
      const std::vector<std::string_view> names = names_in_scope(missing, only_loose);
      if (const auto found = nearest_name(missing.name, names)) return found;
    }
    return std::nullopt;
  }

  // The one value in scope that nothing reads, if there is just one.
  std::optional<std::string_view> only_loose_value(const Value& missing) {
    const std::vector<std::string_view> names = names_in_scope(missing, true);
    return names.size() == 1 && budget_ > 0 ? std::optional(names.front()) : std::nullopt;
  }

  const Value* namesake(const Value& missing) {
    if (!defined_) {
      defined_.emplace();
      for (const Graph* graph : model_.graphs) {
        for (const Value* value : graph->values) {
          if (value->is_defined()) (*defined_)[value->name] = value;
        }
      }
    }
    return defined_->get(missing.name);
  }

 private:
  std::vector<std::string_view> names_in_scope(const Value& missing, bool only_loose) {
    constexpr std::size_t cost_of_a_look = 4;
    const Node* reader = missing.uses.empty() ? nullptr : missing.uses.front().node;
    std::vector<std::string_view> names;
    for (const Graph* graph = missing.graph; graph; graph = graph->parent()) {
      for (const Value* value : graph->values) {
        if (!spend(cost_of_a_look)) return names;
        if (!value->is_defined() || value->name.empty() || (reader && value->producer == reader)) continue;
        if (only_loose && (!value->uses.empty() || value->is_output)) continue;
        if (spend(value->name.size() * missing.name.size())) names.push_back(value->name);
      }
      if (!reader) break;  // An output must come from its own graph.
    }
    return names;
  }

  bool spend(std::size_t cost) {
    budget_ -= std::min(budget_, cost);
    return budget_ > 0;
  }

  const Model& model_;
  std::optional<NameMap<const Value*>> defined_;
  std::size_t budget_ = 20'000'000;  // Pairs of letters compared.
};

void advise(Report& report, const Value& missing, std::string_view otherwise, Suggester& suggester) {
  if (const Value* namesake = suggester.namesake(missing)) {
    report.note("{} defines that name, but its values cannot be seen from here", *namesake->graph)
        .help("pass the value through the inputs or outputs of the graph or function in between");
  } else if (const auto nearest = suggester.nearest(missing)) {
    report.help("did you mean {}? A value must be renamed at every place that names it", quote(*nearest));
  } else {
    if (const auto loose = suggester.only_loose_value(missing)) {
      report.note("nothing reads {}, which may be the same value under another name", quote(*loose));
    }
    report.help("{}", otherwise);
  }
}

void report_read(const Value& value, Suggester& suggester, Context& context) {
  const Node& reader = *std::ranges::min_element(value.uses, {}, [](Use use) { return use.node->label(); })->node;
  Site site(reader);
  site.value = &value;
  Report report = context.report(site, "{} reads {}, which is no input, initializer or node output", reader, value);
  if (value.uses.size() > 1) report.note("it is read {} times", value.uses.size());
  advise(report, value, "restore the node that wrote it, or add it to the inputs or initializers", suggester);
}

void check_output(const Graph& graph, const ValueInfo& output, Suggester& suggester, Context& context) {
  const Value& value = *output.value;
  const bool is_outer = value.graph != &graph && graph.owner;
  const bool is_parameter = graph.role == GraphRole::function_body && value.input && !value.is_redefined;
  if (value.is_defined() && (is_outer || is_parameter)) {
    context
        .report({graph, output}, "{} returns {}, which none of its nodes writes: it is {}", graph, output,
                is_outer ? fmt::format("a value of {}", *value.graph) : "one of its inputs")
        .help("pass it through an `Identity` node, and return that node's output");
  } else if (!value.is_defined() && value.uses.empty() && value.declared == &output) {
    Report report = context.report({graph, output}, "output {} of {} is written by no node", output, graph);
    advise(report, value, "give that name to the output of the node that computes it, or remove it from the outputs",
           suggester);
  }
}

void check(const Model& model, Context& context) {
  Suggester suggester(model);
  for (const Graph* graph : model.graphs) {
    // Names that nothing defines come last.
    auto first = graph->values.end();
    while (first != graph->values.begin() && !(*std::prev(first))->is_defined()) --first;
    for (const Value* value : std::span(first, graph->values.end())) {
      const auto is_read = [](const Use& use) { return !becomes_initializer(*use.node); };
      if (std::ranges::any_of(value->uses, is_read)) report_read(*value, suggester, context);
    }
    if (graph == model.graph && graph->nodes.empty()) continue;  // That is an `empty-graph`.
    for (const ValueInfo& output : graph->outputs) {
      if (!output.name.empty()) check_output(*graph, output, suggester, context);
    }
  }
}

}  // namespace

extern const Rule rule{
    .id = "undefined-value",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A node reads, or a graph returns, a name that nothing defines.",
            .why = "Runtimes refuse the model. It comes of renaming a value in one place only, or of removing a "
                   "node whose result is still read. A subgraph cannot return a value of an enclosing graph as "
                   "it is, nor a function one of its own inputs.",
            .remedy = "Correct the name or restore what defined it. Renaming must reach the subgraphs too. To hand "
                      "a value on unchanged, pass it through `Identity`.",
            .quiet = "An empty name, which skips an optional input. A value that a later node writes is left to "
                     "`unsorted-nodes`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  hidden = Relu(x)
  y = Sigmoid(hiden)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::undefined_value
