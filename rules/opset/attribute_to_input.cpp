#include "rules/opset/attribute_to_input.h"

#include "linter/edit/node_edits.h"
#include "linter/ops/traits.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"
#include "rules/listing.h"

namespace onnxlint::rules {
namespace {

struct MovedAttribute {
  std::string_view name;
  std::size_t index = 0;  // Of the input that it has become.
  Literal literal;
  std::int64_t last_opset = 0;  // In which it is an attribute.
};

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

// Empty unless every attribute that the schema lacks has a free input to go to.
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

// Before opset 13, the default axis is 1 and all axes after it count too.
bool softmax_may_differ(const Node& node, const Inference& inference) {
  const std::optional<std::int64_t> axis = node.attribute("axis") ? node.attribute("axis")->integer() : 1;
  // Behind a node that does not load, only a declaration of the result may be left.
  const std::optional<std::size_t> rank =
      std::max(inference.of(node.input(0)).rank(), inference.of(node.output(0)).rank());
  return axis != -1 && (!axis || !rank || !std::cmp_equal(*axis + 1, *rank));
}

// The opset in which its meaning last changed; 0 if it has not.
std::int64_t change_of(const Node& node, const Inference& inference) {
  if (has_trait(node, Trait::softmax)) return softmax_may_differ(node, inference) ? 13 : 0;
  if (node.is("RoiAlign")) return node.attribute("coordinate_transformation_mode") ? 0 : 16;
  return node.is("DFT") && !node.attribute("axis") && !node.input(2) ? 20 : 0;
}

// Some nodes are written alike in two opsets and compute something else. Once the opset number has been raised by hand,
// only the nodes that no longer load give that away.
struct ChangedMeanings {
  explicit ChangedMeanings(Analyses& analyses) {
    for (const Graph* graph : analyses.model().graphs) {
      for (const Node& node : graph->nodes) {
        const std::int64_t change = change_of(node, analyses.get<Inference>());
        if (change <= analyses.get<Definitions>().version(node)) latest = std::max(latest, change);
      }
    }
  }

  std::int64_t latest = 0;
};

}  // namespace

void offer_inputs(Report& report, const Fault& fault, Context& context) {
  const Node* const node = fault.site.node;
  const Schema* const schema = node ? context.get<Definitions>().of(*node).schema : nullptr;
  if (!schema) return;
  const std::vector<MovedAttribute> moves = attributes_to_move(*node, *schema, context.get<Inference>());
  if (moves.empty() || moves.front().last_opset < context.get<ChangedMeanings>().latest) return;
  const std::string names = listed_as(moves, [](const MovedAttribute& move) { return quote(move.name); });
  report.unsafe_fix(fmt::format("pass {} of {} as {}; the node then means what opset {} says", names, *node,
                                moves.size() == 1 ? "an input" : "inputs", *node->op->opset),
                    [&](Edits& edits) { move_attributes(edits, *node, moves, context.get<FreshNames>()); });
}

}  // namespace onnxlint::rules
