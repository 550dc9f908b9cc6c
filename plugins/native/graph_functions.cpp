// The functions of the table that show the model as its file has it.

#include "linter/analysis/implied_attributes.h"
#include "linter/shapes/call.h"
#include "plugins/native/callback.h"

namespace onnxlint::plugins::native {
namespace {

bool entry_at(const Metadata& metadata, std::size_t index, OnnxlintText* key, OnnxlintText* value) {
  if (index >= metadata.entries.size()) return false;
  *key = lend(metadata.entries[index].key);
  *value = lend(metadata.entries[index].value);
  return true;
}

std::string_view text_of(const Model& model, std::int32_t field) {
  if (field == ONNXLINT_MODEL_PRODUCER_NAME) return model.producer_name;
  if (field == ONNXLINT_MODEL_PRODUCER_VERSION) return model.producer_version;
  if (field == ONNXLINT_MODEL_DOMAIN) return model.domain;
  if (field == ONNXLINT_MODEL_DOC) return model.doc;
  if (field == ONNXLINT_MODEL_PATH) return model.file_path;
  return {};
}

void add_model(OnnxlintApi& table) {
  using Handle = const OnnxlintModel*;
  table.model = [](OnnxlintContext* context) -> Handle {
    if (context->call) return handle_of(&context->call->model());
    return context->rule ? handle_of(&context->rule->model()) : nullptr;
  };
  table.model_ir_version = [](Handle model) { return or_blank(model).ir_version.value_or(0); };
  table.model_text = [](Handle model, std::int32_t field) { return lend(text_of(or_blank(model), field)); };
  table.model_opset = [](Handle model, std::size_t index, OnnxlintText* domain, std::int64_t* version) {
    const OpsetImport* import = address_at(or_blank(model).opsets, index);
    if (!import) return false;
    *domain = lend(import->domain);
    *version = import->version;
    return true;
  };
  table.model_metadata = [](Handle model, std::size_t index, OnnxlintText* key, OnnxlintText* value) {
    return entry_at(or_blank(model).metadata, index, key, value);
  };
  table.model_main_graph = [](Handle model) { return handle_of(or_blank(model).graph); };
  table.model_graph_count = [](Handle model) { return or_blank(model).graphs.size(); };
  table.model_graph = [](Handle model, std::size_t index) { return handle_of(item_at(or_blank(model).graphs, index)); };
}

std::span<const ValueInfo> interface_of(const Graph& graph, std::int32_t list) {
  if (list == ONNXLINT_INPUTS) return graph.inputs;
  return list == ONNXLINT_OUTPUTS ? graph.outputs : std::span<const ValueInfo>();
}

void add_graph(OnnxlintApi& table) {
  using Handle = const OnnxlintGraph*;
  static_assert(ONNXLINT_MAIN_GRAPH + static_cast<int>(GraphRole::function_body) == ONNXLINT_FUNCTION_BODY &&
                ONNXLINT_MAIN_GRAPH + static_cast<int>(GraphRole::training) == ONNXLINT_TRAINING_GRAPH);
  table.graph_name = [](Handle graph) { return lend(or_blank(graph).name); };
  table.graph_role = [](Handle graph) { return graph ? ONNXLINT_MAIN_GRAPH + static_cast<int>(from(graph)->role) : 0; };
  table.graph_owner = [](Handle graph) { return handle_of(or_blank(graph).owner); };
  table.graph_node_count = [](Handle graph) { return or_blank(graph).nodes.size(); };
  table.graph_node = [](Handle graph, std::size_t index) {
    return handle_of(address_at(or_blank(graph).nodes, index));
  };
  table.graph_value_count = [](Handle graph, std::int32_t list) {
    return list == ONNXLINT_ALL_VALUES ? or_blank(graph).values.size() : interface_of(or_blank(graph), list).size();
  };
  table.graph_value = [](Handle graph, std::int32_t list, std::size_t index) {
    return handle_of(list == ONNXLINT_ALL_VALUES ? item_at(or_blank(graph).values, index)
                                                 : item_at(interface_of(or_blank(graph), list), index).value);
  };
}

std::span<const Value* const> values_of(const Node& node, std::int32_t list) {
  if (list == ONNXLINT_INPUTS) return node.inputs;
  if (list == ONNXLINT_OUTPUTS) return node.outputs;
  return list == ONNXLINT_CAPTURES ? node.captures() : std::span<const Value* const>();
}

const Attribute* effective_attribute(OnnxlintContext* context, const Node& node, std::string_view name) {
  if (const Call* call = context->call; call && &call->node() == &node) {
    if (const Attribute* given = call->given(name)) return given;
    const AttributeSpec* spec = call->schema()->attribute(name);
    return spec ? spec->default_value : nullptr;
  }
  const Attribute* found = rule_of(context).get<ImpliedAttributes>().stated(node, name);
  return found && found->reference.empty() ? found : nullptr;
}

void add_node(OnnxlintApi& table) {
  using Handle = const OnnxlintNode*;
  table.node_name = [](Handle node) { return lend(or_blank(node).name); };
  table.node_op_type = [](Handle node) { return lend(node ? from(node)->op->type : ""); };
  table.node_domain = [](Handle node) { return lend(node ? from(node)->op->domain : ""); };
  table.node_opset = [](Handle node) { return node ? from(node)->op->opset.value_or(0) : 0; };
  table.node_graph = [](Handle node) { return handle_of(or_blank(node).graph); };
  table.node_metadata = [](Handle node, std::size_t index, OnnxlintText* key, OnnxlintText* value) {
    return entry_at(or_blank(node).metadata(), index, key, value);
  };
  table.node_value_count = [](Handle node, std::int32_t list) { return values_of(or_blank(node), list).size(); };
  table.node_value = [](Handle node, std::int32_t list, std::size_t index) {
    return handle_of(item_at(values_of(or_blank(node), list), index));
  };
  table.node_given_attribute = [](Handle node, std::size_t index) {
    return handle_of(address_at(or_blank(node).attributes, index));
  };
  table.node_attribute = guarded([](OnnxlintContext* context, Handle node, OnnxlintText name) {
    return handle_of(node ? effective_attribute(context, *from(node), view(name)) : nullptr);
  });
}

std::size_t item_count(const Attribute& attribute) {
  const auto size_of = [](const auto& items) -> std::size_t {
    if constexpr (requires { items.size(); }) return items.size();
    return 0;
  };
  const bool is_scalar = attribute.integer() || attribute.real() || attribute.string();
  return is_scalar ? 1 : std::visit(size_of, attribute.items);
}

// `single` differs from the list where the file repeats the field.
template <class T>
T item_of(const Attribute& attribute, std::optional<T> single, std::size_t index) {
  if (single) return index == 0 ? *single : T();
  return item_at(attribute.list<T>(), index);
}

void add_attribute(OnnxlintApi& table) {
  using Handle = const OnnxlintAttribute*;
  table.attribute_name = [](Handle attribute) { return lend(or_blank(attribute).name); };
  table.attribute_type = [](Handle attribute) { return static_cast<std::int32_t>(or_blank(attribute).type); };
  table.attribute_count = [](Handle attribute) { return item_count(or_blank(attribute)); };
  table.attribute_integer = [](Handle attribute, std::size_t index) {
    return item_of(or_blank(attribute), or_blank(attribute).integer(), index);
  };
  table.attribute_real = [](Handle attribute, std::size_t index) {
    return item_of(or_blank(attribute), or_blank(attribute).real(), index);
  };
  table.attribute_string = [](Handle attribute, std::size_t index) {
    return lend(item_of(or_blank(attribute), or_blank(attribute).string(), index));
  };
  table.attribute_tensor = [](Handle attribute, std::size_t index) {
    return handle_of(address_at(or_blank(attribute).list<Tensor>(), index));
  };
  table.attribute_graph = [](Handle attribute, std::size_t index) {
    return handle_of(item_at(or_blank(attribute).graphs(), index));
  };
}

void add_value(OnnxlintApi& table) {
  using Handle = const OnnxlintValue*;
  table.value_name = [](Handle value) { return lend(or_blank(value).name); };
  table.value_graph = [](Handle value) { return handle_of(or_blank(value).graph); };
  table.value_producer = [](Handle value) { return handle_of(or_blank(value).producer); };
  table.value_initializer = [](Handle value) { return handle_of(or_blank(value).initializer); };
  table.value_use = [](Handle value, std::size_t index, std::size_t* input) {
    const Use use = item_at(or_blank(value).uses, index);
    if (input) *input = use.input;
    return handle_of(use.node);
  };
}

void add_tensor(OnnxlintApi& table) {
  using Handle = const OnnxlintTensor*;
  table.tensor_name = [](Handle tensor) { return lend(or_blank(tensor).name); };
  table.tensor_element_type = [](Handle tensor) { return static_cast<std::int32_t>(or_blank(tensor).type); };
  table.tensor_dims = [](Handle tensor, std::size_t* rank) {
    *rank = or_blank(tensor).dims.size();
    return or_blank(tensor).dims.data();
  };
  table.tensor_stored_size = [](Handle tensor) { return tensor ? from(tensor)->stored_size() : 0; };
  table.tensor_is_external = [](Handle tensor) { return or_blank(tensor).is_external; };
}

}  // namespace

void add_graph_functions(OnnxlintApi& table) {
  add_model(table);
  add_graph(table);
  add_node(table);
  add_attribute(table);
  add_value(table);
  add_tensor(table);
  const auto phrase = guarded([](OnnxlintContext* context, const auto* part) {
    return part ? keep(context, in_words(*from(part))) : lend("");
  });
  table.graph_phrase = phrase;
  table.node_phrase = phrase;
  table.value_phrase = phrase;
  table.facts_phrase = guarded(
      [](OnnxlintContext* context, const OnnxlintFacts* facts) { return keep(context, in_words(or_blank(facts))); });
  table.element_type_phrase =
      guarded([](OnnxlintContext* context, std::int32_t type) { return keep(context, in_words(ElementType{type})); });
}

}  // namespace onnxlint::plugins::native
