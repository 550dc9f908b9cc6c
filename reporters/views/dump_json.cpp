#include <optional>

#include "reporters/range_views.h"
#include "reporters/views/cost_view.h"
#include "reporters/views/shown.h"
#include "reporters/views/value_json.h"
#include "reporters/views/views.h"

namespace onnxlint::views {
namespace {

void write_value(JsonWriter& json, const Value* value, const Inference& inference, const Ranges* ranges) {
  if (!value) {
    json.literal("null");
    return;
  }
  json.object([&] {
    write_value_members(json, *value, inference);
    if (ranges) write_range_members(json, *value, *ranges);
  });
}

void write_nodes(JsonWriter& json, const Graph& graph, const Inference& inference,
                 const std::optional<NodeCosts>& costs, const Ranges* ranges) {
  json.objects(Layout::lines, graph.nodes, [&](const Node& node) {
    json.optional("name", shown(node.name));
    json.key("op_type").string(shown(node.op->type));
    json.optional("domain", shown(node.op->domain));
    json.key("inputs").strings(node.inputs, [](const Value* input) { return input ? shown(input->name) : ""; });
    json.key("outputs").array([&] {
      for (const Value* output : node.outputs) write_value(json, output, inference, ranges);
    });
    if (costs) costs->write_members(json, node);
  });
}

void write_graph(JsonWriter& json, const Graph& graph, const Inference& inference,
                 const std::optional<NodeCosts>& costs, const Ranges* ranges) {
  const auto write_side = [&](std::string_view key, std::span<const ValueInfo> entries) {
    json.key(key).array(Layout::lines, [&] {
      for (const ValueInfo& entry : entries) write_value(json, entry.value, inference, ranges);
    });
  };
  json.object(Layout::lines, [&] {
    json.key("path").string(shown(graph.path()));
    write_side("inputs", graph.inputs);
    json.key("initializers").array(Layout::lines, [&] {
      for (const Value* value : graph.values) {
        if (value->is_initializer()) write_value(json, value, inference, ranges);
      }
    });
    write_nodes(json.key("nodes"), graph, inference, costs, ranges);
    write_side("outputs", graph.outputs);
  });
}

}  // namespace

std::string dump_json(const Model& model, DumpStyle style) {
  Analyses analyses(model);
  std::optional<NodeCosts> costs;
  if (style.with_cost) costs.emplace(analyses.get<Cost>());
  return json_document([&](JsonWriter& json) {
    json.key("graphs").array(Layout::lines, [&] {
      for (const Graph* graph : model.graphs)
        write_graph(json, *graph, inference_at_given_sizes(analyses), costs, style.ranges);
    });
  });
}

}  // namespace onnxlint::views
