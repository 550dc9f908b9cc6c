#include "linter/diff/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "linter/diff/literals.h"
#include "linter/diff/quantized_weights.h"
#include "linter/model/digest.h"
#include "linter/model/wording.h"
#include "linter/ops/definition.h"
#include "linter/origin/source_map.h"
#include "linter/structure/schedule.h"

namespace onnxlint {
namespace {

bool is_plain_constant(const Node& node) {
  return node.is("Constant") && node.attributes.size() == 1 && node.attributes[0].graphs().empty() &&
         node.inputs.empty() && node.outputs.size() == 1;
}

// The specification's name for an input, where that says more than its position: `shape`, but not `B`.
std::string slot_of(const Schema* schema, std::size_t index) {
  const Parameter* const parameter = schema && index > 0 ? schema->inputs.at(index) : nullptr;
  const bool has_name = parameter && parameter->presence != Presence::variadic && parameter->name.size() > 1;
  return has_name ? parameter->name : fmt::format("input {}", index);
}

class Outliner {
 public:
  Outliner(Analyses& analyses, const WeightNumbers& weights)
      : model_(analyses.model()),
        schedule_(analyses.get<Schedule>()),
        weights_(weights),
        sources_(model_.value_count) {}

  Outline run() && {
    for (const Operator* op : model_.operators) add_kind(*op);
    for (const Graph* graph : model_.graphs) add_scope(*graph);
    for (const Graph* graph : model_.graphs) {
      if (!graph->owner) add_root(*graph);
    }
    // Only now does every value have its item, even in a cycle.
    for (Reading& reading : readings_) connect(std::move(reading));
    for (Item& item : outline_.items) {
      std::ranges::stable_sort(item.settings, {}, &Setting::name);
      std::ranges::stable_sort(item.operands, {}, &Operand::slot);
    }
    return std::move(outline_);
  }

 private:
  using Item = Outline::Item;
  using Operand = Outline::Operand;
  using Role = Outline::Role;
  using Setting = Outline::Setting;

  struct Reading {
    std::uint32_t item;
    std::string slot;
    const Value* value;
  };

  [[nodiscard]] Setting named_setting(const Attribute& attribute) const {
    Setting setting = setting_of(attribute, model_, weights_);
    setting.name = attribute.name;
    return setting;
  }

  void add_kind(const Operator& op) {
    Outline::Kind& kind = outline_.kinds.emplace_back(Outline::Kind{.op = qualified_name(op)});
    const Schema* const schema = schemas_.emplace_back(definition_of(op).schema);
    if (!schema) return;
    kind.since = schema->since;
    for (const AttributeSpec& spec : schema->attributes) {
      if (!spec.default_value) continue;
      kind.defaults.push_back(named_setting(*spec.default_value));
      kind.defaults.back().name = spec.name;
    }
  }

  std::uint32_t kind_called(const std::string& name) {
    const auto [known, is_new] = other_kinds_.try_emplace(name, outline_.kinds.size());
    if (is_new) outline_.kinds.push_back({.op = name});
    return known->second;
  }

  void add_scope(const Graph& graph) {
    const std::uint64_t outer = graph.owner ? outline_.scopes[graph.parent()->id].hash
                                            : hash_bytes(graph.function ? qualified_name(*graph.function) : "");
    outline_.scopes.push_back({graph.role == GraphRole::main ? "" : graph.path(), hash_bytes(graph.attribute, outer)});
  }

  std::uint32_t add_item(Role role, std::uint32_t kind, const Graph& graph, std::string_view name) {
    outline_.items.push_back({.role = role, .kind = kind, .scope = graph.id, .name = std::string(name)});
    return static_cast<std::uint32_t>(outline_.items.size() - 1);
  }

  void add_root(const Graph& graph) {
    add_graph(graph);
    if (!graph.function) {
      for (const ValueInfo& output : graph.outputs)
        readings_.push_back({add_item(Role::output, kind_called("output"), graph, output.name), "value", output.value});
      return;
    }
    const std::uint32_t item =
        add_item(Role::function, kind_called("function"), graph, qualified_name(*graph.function));
    std::vector<Setting>& settings = outline_.items[item].settings;
    for (const Attribute& attribute : graph.function->attribute_defaults) settings.push_back(named_setting(attribute));
    settings.push_back(
        {.name = "number of inputs", .text = std::to_string(graph.inputs.size()), .hash = graph.inputs.size()});
    read_outputs(item, graph, "");
  }

  void read_outputs(std::uint32_t item, const Graph& graph, std::string_view prefix) {
    for (std::size_t index = 0; index < graph.outputs.size(); ++index)
      readings_.push_back({item, fmt::format("{}output {}", prefix, index), graph.outputs[index].value});
  }

  void add_graph(const Graph& graph) {
    const bool is_bound_by_position = graph.owner || graph.function;
    for (std::size_t index = 0; index < graph.inputs.size(); ++index) {
      const Value& value = *graph.inputs[index].value;
      if (!value.is_required_input() || sources_[value.id]) continue;
      const std::uint32_t kind = kind_called(is_bound_by_position ? fmt::format("input {}", index) : "input");
      sources_[value.id] = {.index = add_item(Role::input, kind, graph, value.name)};
    }
    for (const Node* node : schedule_.order(graph)) {
      model_.progress->reach(*node);
      node->for_each_subgraph([&](const Graph& subgraph) { add_graph(subgraph); });
      if (!is_plain_constant(*node)) add_node(*node);
    }
  }

  void add_node(const Node& node) {
    const std::uint32_t index = add_item(Role::node, node.op->id, *node.graph, node.label());
    Item& item = outline_.items.back();
    item.module = module_path(node);
    for (std::uint32_t output = 0; output < node.outputs.size(); ++output) {
      if (node.outputs[output]) sources_[node.outputs[output]->id] = {.index = index, .output = output};
    }
    for (std::size_t input = 0; input < node.inputs.size(); ++input) {
      if (node.inputs[input]) readings_.push_back({index, slot_of(schemas_[node.op->id], input), node.inputs[input]});
    }
    for (const Attribute& attribute : node.attributes) {
      for (const Graph* subgraph : attribute.graphs())
        read_outputs(index, *subgraph, fmt::format("{} ", attribute.name));
      if (!attribute.graphs().empty()) continue;
      Setting& setting = item.settings.emplace_back(named_setting(attribute));
      setting.is_default = std::ranges::any_of(outline_.kinds[item.kind].defaults, [&](const Setting& usual) {
        return usual.name == setting.name && usual.hash == setting.hash;
      });
    }
  }

  [[nodiscard]] static const Tensor* stored_tensor(const Value& value) {
    if (value.sparse_initializer()) return value.sparse_initializer()->values;
    const auto sparse =
        value.producer ? value.producer->attributes[0].list<SparseTensor>() : std::span<const SparseTensor>();
    return sparse.empty() ? dense_tensor_of(&value) : sparse.front().values;
  }

  // Of a value that no item writes and that is no weight.
  const Setting& literal_of(const Value& value) {
    const auto [known, is_new] = literals_.try_emplace(&value);
    if (!is_new) return known->second;
    if (value.producer) return known->second = setting_of(value.producer->attributes[0], model_, weights_);
    if (value.initializer) return known->second = setting_of(*value.initializer, model_, weights_);
    return known->second = {.text = "undefined"};
  }

  void connect(Reading reading) {
    Item& item = outline_.items[reading.item];
    if (const std::optional<Operand>& source = sources_[reading.value->id]) {
      item.operands.push_back({.slot = std::move(reading.slot), .index = source->index, .output = source->output});
    } else if (const auto weight = weights_.find(stored_tensor(*reading.value)); weight != weights_.end()) {
      item.operands.push_back({.slot = std::move(reading.slot), .is_weight = true, .index = weight->second});
    } else {
      item.settings.push_back(literal_of(*reading.value));
      item.settings.back().name = std::move(reading.slot);
      item.settings.back().is_input = true;
    }
  }

  const Model& model_;
  const Schedule& schedule_;
  const WeightNumbers& weights_;
  Outline outline_;
  std::vector<const Schema*> schemas_;           // By operator.
  std::vector<std::optional<Operand>> sources_;  // By value.
  std::map<std::string, std::uint32_t> other_kinds_;
  std::unordered_map<const Value*, Setting> literals_;
  std::vector<Reading> readings_;
};

}  // namespace

Outline outline_of(Analyses& analyses, const WeightNumbers& weights) { return Outliner(analyses, weights).run(); }

}  // namespace onnxlint
