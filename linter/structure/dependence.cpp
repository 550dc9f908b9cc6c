#include "linter/structure/dependence.h"

#include "linter/structure/dataflow.h"
#include "linter/structure/definitions.h"

namespace onnxlint {

// Undefined and redefined values, and those on a cycle, vary. What is said of a function's values must hold for every
// call, so calls are not entered, and a node with subgraphs is taken as a whole.
class Dependence::Flow final : public Dataflow<std::uint8_t> {
 public:
  explicit Flow(Analyses& analyses)
      : Dataflow(analyses, input_data), model_(analyses.model()), definitions_(analyses.get<Definitions>()) {}

  std::vector<std::uint8_t> run() && {
    for (const Graph* graph : model_.graphs) {
      if (!graph->owner) walk(*graph);
    }
    return take_states();
  }

 protected:
  std::uint8_t source(const Value& value) override {
    if (value.is_redefined || !value.is_initializer()) return input_data;
    return value.input && model_.ir_version >= 4 ? other : 0;
  }

  std::uint8_t join(const std::uint8_t& a, const std::uint8_t& b) override { return a | b; }

  bool widen(std::uint8_t& carried, const std::uint8_t& next, std::size_t /*round*/) override {
    const std::uint8_t before = std::exchange(carried, join(carried, next));
    return carried != before;
  }

  [[nodiscard]] bool enters(const Node& /*node*/, const Graph& graph) const override { return graph.owner != nullptr; }

  void transfer(const Node& node) override {
    const std::uint8_t sources = read_by(node);
    for (const Value* output : node.outputs) define(output, sources);
  }

  void enter(const Crossing& crossing) override {
    if (crossing.passages.empty()) return;
    const std::uint8_t sources = read_by(crossing.node);
    for (const Passage& passage : crossing.passages) {
      const bool is_unsettled = passage.kind == Passage::Kind::opaque && passage.from;
      define(passage.to, is_unsettled ? sources | other : sources);
    }
  }

  void leave(const Crossing& crossing) override {
    std::uint8_t sources = read_by(crossing.node);
    crossing.node.for_each_subgraph([&](const Graph& subgraph) {
      for (const ValueInfo& result : subgraph.outputs) sources |= of(result.value);
    });
    for (const Passage& passage : crossing.passages) define(passage.to, sources);
  }

 private:
  [[nodiscard]] std::uint8_t read_by(const Node& node) const {
    const Definition& definition = definitions_.of(node);
    // A plugin's schema does not say whether its operator is random.
    const bool is_known = definition.runtime || (definition.schema && definition.standing != Standing::custom);
    std::uint8_t sources = is_random(node) || !is_known ? other : 0;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      if (!node.inputs[i]) continue;
      const std::uint8_t read = of(node.inputs[i]);
      const bool shape_only = (read & input_data) != 0 && ignores_elements(node, i);
      sources |= shape_only ? (read & other) | input_shape : read;
    }
    for (const Value* captured : node.captures()) sources |= of(captured);
    return sources;
  }

  void define(const Value* value, std::uint8_t sources) {
    if (value && !value->is_redefined) set(value, sources);
  }

  const Model& model_;
  const Definitions& definitions_;
};

Dependence::Dependence(Analyses& analyses) : sources_(Flow(analyses).run()) {}

}  // namespace onnxlint
