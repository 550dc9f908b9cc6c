#include "rules/opset/attribute_to_input.h"

#include <fmt/format.h>

#include <algorithm>

namespace onnxlint {
namespace {

std::string_view input_name_of(const Node& node, std::string_view attribute) {
  if (node.is("Pad") && attribute == "value") return "constant_value";
  return node.is("TopK") && attribute == "k" ? "K" : attribute;
}

// The bounds of Clip and the filling of Pad have the type of the data.
std::optional<Literal> real_as(ElementType type, float value) {
  if (type == ElementType::float32) return Literal::scalar(type, value);
  if (type == ElementType::float64) return Literal::scalar<double>(type, value);
  return std::nullopt;
}

std::optional<Literal> literal_of(const Node& node, const Attribute& attribute, const Inference& inference) {
  if (!attribute.reference.empty()) return std::nullopt;
  switch (attribute.type) {
    case AttributeType::integers:
      return Literal::list(ElementType::int64, attribute.list<std::int64_t>());
    case AttributeType::reals:
      return Literal::list(ElementType::float32, attribute.list<float>());
    case AttributeType::integer: {
      Literal literal = Literal::scalar(ElementType::int64, *attribute.integer());
      if (node.is("TopK")) literal.dims = {1};
      return literal;
    }
    case AttributeType::real:
      return real_as(node.is("Dropout") ? ElementType::float32 : inference.of(node.input(0)).element,
                     *attribute.real());
    default:
      return std::nullopt;
  }
}

// 0 if no older version has it.
std::int64_t last_opset_with(const Schema& schema, const Attribute& attribute) {
  std::int64_t last = 0;
  for (const Schema* other : schema_history(schema.domain, schema.name, schema.custom)) {
    const AttributeSpec* const spec = other->attribute(attribute.name);
    if (other->since < schema.since && spec && spec->type == attribute.type) last = std::max(last, other->until);
  }
  return last;
}

}  // namespace

std::vector<MovedAttribute> attributes_to_move(const Node& node, const Schema& schema, const Inference& inference) {
  std::vector<MovedAttribute> moves;
  for (const Attribute& attribute : node.attributes) {
    if (schema.attribute(attribute.name)) continue;
    const auto input = std::ranges::find(schema.inputs.list, input_name_of(node, attribute.name), &Parameter::name);
    const auto index = static_cast<std::size_t>(input - schema.inputs.list.begin());
    const std::int64_t last_opset = last_opset_with(schema, attribute);
    if (input == schema.inputs.list.end() || node.input(index) || last_opset == 0) return {};
    std::optional<Literal> literal = literal_of(node, attribute, inference);
    if (!literal) return {};
    moves.push_back({attribute.name, index, std::move(*literal), last_opset});
  }
  return moves;
}

void move_attributes(Edits& edits, const Node& node, std::span<const MovedAttribute> moves, const FreshNames& names) {
  std::vector<std::string> inputs = input_names(node);
  for (const MovedAttribute& move : moves) {
    inputs.resize(std::max(inputs.size(), move.index + 1));
    inputs[move.index] = names.take(fmt::format("{}_{}", node.label(), move.name));
    add_constant(edits, node, inputs[move.index], move.literal);
    remove_attribute(edits, node, move.name);
  }
  set_inputs(edits, node, std::move(inputs));
}

}  // namespace onnxlint
