#include "linter/edit/node_edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/edit/declaration_edits.h"
#include "linter/edit/fields.h"
#include "linter/text/mapped.h"

namespace onnxlint {

std::string encode_attribute(std::string_view name, AttributeType type, const std::string& value_fields) {
  return bytes_field(field::node::attribute, bytes_field(field::attribute::name, name) + value_fields +
                                                 integer_field(field::attribute::type, static_cast<int>(type)));
}

std::string encode_tensor(std::string_view name, const Literal& literal) {
  std::string tensor;
  for (const std::int64_t size : literal.dims) tensor += integer_field(field::tensor::dims, size);
  return tensor + integer_field(field::tensor::element, static_cast<int>(literal.type)) +
         bytes_field(field::tensor::name, name) + bytes_field(field::tensor::raw_data, literal.raw_data);
}

FreshNames::FreshNames(Analyses& analyses) {
  for (const Graph* graph : analyses.model().graphs) {
    for (const Value* value : graph->values) of_model_.insert(value->name);
    for (const ValueInfo& entry : graph->value_infos) of_model_.insert(entry.name);
    for (const Node& node : graph->nodes) of_model_.insert(node.name);
  }
}

std::string FreshNames::take(std::string_view wish) const {
  std::size_t& suffix = last_suffix_.try_emplace(std::string(wish), 1).first->second;
  std::string name(wish);
  while (of_model_.contains(name) || !given_.insert(name).second) name = fmt::format("{}_{}", wish, ++suffix);
  return name;
}

void add_constant(Edits& edits, const Node& reader, std::string_view name, const Literal& literal) {
  const Graph& root = reader.graph->root();
  const std::string tensor = encode_tensor(name, literal);
  if (root.role == GraphRole::function_body) {
    const std::string constant =
        bytes_field(field::node::output, name) + bytes_field(field::node::op_type, "Constant") +
        encode_attribute("value", AttributeType::tensor, bytes_field(field::attribute::tensor, tensor));
    edits.insert_before(root.nodes.front().place, bytes_field(field::function::node, constant));
    return;
  }
  edits.append(root.place, bytes_field(field::graph::initializer, tensor));
  // Before IR version 4, every initializer is listed among the inputs.
  if (edits.model().ir_version < 4) {
    edits.append(root.place, bytes_field(field::graph::input, encode_declaration(name, literal.type, literal.dims)));
  }
}

std::vector<std::string> input_names(const Node& node) {
  return mapped(node.inputs, [](const Value* input) { return std::string(input ? input->name : ""); });
}

void set_inputs(Edits& edits, const Node& node, std::vector<std::string> names) {
  while (!names.empty() && names.back().empty()) names.pop_back();
  std::string fields;
  for (const std::string& name : names) fields += bytes_field(field::node::input, name);
  edits.set(node.place, field::node::input, std::move(fields));
}

void set_constant_input(Edits& edits, const Node& node, std::size_t index, std::string_view role,
                        const Literal& literal, const FreshNames& names) {
  std::vector<std::string> inputs = input_names(node);
  inputs.resize(std::max(inputs.size(), index + 1));
  inputs[index] = names.take(fmt::format("{}_{}", node.label(), role));
  add_constant(edits, node, inputs[index], literal);
  set_inputs(edits, node, std::move(inputs));
}

void remove_attribute(Edits& edits, const Node& node, std::string_view name) {
  const std::vector<Place> places = edits.find(node.place, field::node::attribute);
  for (std::size_t i = 0; i < node.attributes.size(); ++i) {
    if (node.attributes[i].name == name) edits.remove(places[i]);
  }
}

void set_attribute(Edits& edits, const Node& node, std::string_view name, std::int64_t value) {
  remove_attribute(edits, node, name);
  edits.append(node.place,
               encode_attribute(name, AttributeType::integer, integer_field(field::attribute::integer, value)));
}

void set_attribute(Edits& edits, const Node& node, std::string_view name, std::span<const std::int64_t> values) {
  std::string fields;
  for (const std::int64_t value : values) fields += integer_field(field::attribute::integers, value);
  remove_attribute(edits, node, name);
  edits.append(node.place, encode_attribute(name, AttributeType::integers, fields));
}

}  // namespace onnxlint
