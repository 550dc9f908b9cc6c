#include "linter/engine/report_faults.h"
#include "linter/model/name_map.h"
#include "linter/shapes/signature.h"
#include "rules/validity/newer_model.h"

namespace onnxlint::rules::invalid_attribute {
namespace {

std::string filled_fields(const Attribute& attribute) {
  std::vector<std::string> names;
  for (int number = 1; number <= static_cast<int>(AttributeType::types); ++number) {
    const auto type = static_cast<AttributeType>(number);
    if (attribute.fills(type)) names.emplace_back(in_words(type));
  }
  return listed(names);
}

// Reports what is wrong with the attribute whatever the operator.
template <class Owner>
void check_form(const Owner& owner, const Attribute& attribute, Severity level, Context& context) {
  constexpr std::string_view advice = "build it with `onnx.helper.make_attribute`, which sets the type from the value";
  if (attribute.name.empty()) {
    context.report(owner, "{} has an attribute without a name", owner).help("name it, or remove it").lower_to(level);
  } else if (attribute.type == AttributeType::undefined) {
    if (is_newer_than_build(context.model()) && attribute.filled == 0) return;
    context.report(owner, "attribute {} of {} does not state its type", quote(attribute.name), owner)
        .help("{}", advice)
        .lower_to(attribute.reference.empty() ? level : Severity::warning);
  } else if (is_malformed(attribute)) {
    context
        .report(owner, "attribute {} of {} has type {}, but holds {}", quote(attribute.name), owner, attribute.type,
                filled_fields(attribute))
        .help("{}", advice)
        .lower_to(attribute.reference.empty() ? level : Severity::warning);
  }
}

bool may_repeat_a_name(std::span<const Attribute> attributes) {
  constexpr std::size_t most_compared_in_pairs = 16;
  if (attributes.size() > most_compared_in_pairs) return true;
  for (std::size_t i = 1; i < attributes.size(); ++i) {
    const std::span<const Attribute> earlier = attributes.first(i);
    if (std::ranges::find(earlier, attributes[i].name, &Attribute::name) != earlier.end()) return true;
  }
  return false;
}

void check_node(const Node& node, Context& context) {
  // In the main graph and in functions, ONNX Runtime takes a Constant's value from its first attribute and checks
  // nothing else.
  const bool is_unchecked = (!node.graph->owner || node.graph->function) && node.is("Constant") &&
                            node.attributes.front().type != AttributeType::undefined;
  const Severity level = is_unchecked ? Severity::warning : Severity::error;
  for (const Attribute& attribute : node.attributes) check_form(node, attribute, level, context);

  if (!may_repeat_a_name(node.attributes)) return;
  NameMap<int> counts;
  for (const Attribute& attribute : node.attributes) {
    if (attribute.name.empty() || ++counts[attribute.name] != 2) continue;
    context.report(node, "{} has attribute {} more than once", node, quote(attribute.name))
        .help("keep one; to change an attribute, edit it rather than append another")
        .lower_to(node.graph->role == GraphRole::function_body ? Severity::warning : level);
  }
}

void check(const Model& model, Context& context) {
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      if (!node.attributes.empty()) check_node(node, context);
    }
  }
  for (const Function& function : model.functions) {
    for (const Attribute& given : function.attribute_defaults) check_form(function, given, Severity::warning, context);
  }
  report_faults(context, FaultKind::attribute, "set the attribute as the operator's specification says");
}

}  // namespace

extern const Rule rule{
    .id = "invalid-attribute",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "An attribute that is missing, unknown, repeated, malformed, of the wrong type, or has a "
                       "forbidden value.",
            .why = "Runtimes refuse the model, or fail when the node runs. It is a warning where ONNX Runtime ignores "
                   "the attribute or the value.",
            .remedy = "Set the attribute as the finding says.",
            .quiet = "Attributes whose names start with two underscores, which the standard reserves for tools.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  y = LeakyRelu<alpah = 0.1>(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::invalid_attribute
