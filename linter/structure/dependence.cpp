#include "linter/structure/dependence.h"

#include "linter/structure/definitions.h"
#include "linter/structure/schedule.h"

namespace onnxlint {

bool is_random(const Node& node) {
  const std::string_view type = node.op->type;
  return node.op->domain.empty() && (type.starts_with("RandomNormal") || type.starts_with("RandomUniform") ||
                                     type == "Bernoulli" || type == "Multinomial");
}

bool ignores_elements(const Node& node, std::size_t index) {
  if (index == 1) return node.is("CastLike");
  return node.is("Shape") || node.is("Size") || node.is("EyeLike") || node.is("RandomNormalLike") ||
         node.is("RandomUniformLike");
}

Dependence::Dependence(Analyses& analyses) : sources_(analyses.model().value_count, input_data) {
  for (const Graph* graph : analyses.model().graphs) {
    if (!graph->owner) trace(*graph, input_data, analyses);
  }
}

// Undefined values, and those on a cycle, keep their initial "varies".
void Dependence::trace(const Graph& graph, std::uint8_t of_inputs, Analyses& analyses) {
  for (const Value* value : graph.values) {
    if (value->is_redefined) continue;
    if (value->is_initializer()) sources_[value->id] = value->input && analyses.model().ir_version >= 4 ? other : 0;
    if (value->is_required_input()) sources_[value->id] = of_inputs;
  }
  const auto& definitions = analyses.get<Definitions>();
  for (const Node* node : analyses.get<Schedule>().order(graph)) {
    const Definition& definition = definitions.of(*node);
    // A plugin's schema does not say whether its operator is random.
    const bool is_known = definition.runtime || (definition.schema && definition.standing != Standing::custom);
    std::uint8_t sources = is_random(*node) || !is_known ? other : 0;
    for (std::size_t i = 0; i < node->inputs.size(); ++i) {
      if (!node->inputs[i]) continue;
      const std::uint8_t read = sources_[node->inputs[i]->id];
      const bool shape_only = (read & input_data) != 0 && ignores_elements(*node, i);
      sources |= shape_only ? (read & other) | input_shape : read;
    }
    for (const Value* captured : node->captures) sources |= sources_[captured->id];
    node->for_each_subgraph([&](const Graph& subgraph) {
      trace(subgraph, sources, analyses);
      for (const ValueInfo& output : subgraph.outputs) sources |= sources_[output.value->id];
    });
    for (const Value* output : node->outputs) {
      if (output && !output->is_redefined) sources_[output->id] = sources;
    }
  }
}

}  // namespace onnxlint
