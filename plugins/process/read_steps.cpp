#include "plugins/process/read_steps.h"

#include <array>

#include "linter/text/plain_text.h"

namespace onnxlint::plugins::protocol {
namespace {

ElementType read_element_type(const Json& json) {
  const std::string name = Field(json, "element_type").required().text();
  if (const std::optional<ElementType> type = parse_element_type(name)) return *type;
  throw unknown_name("element type", name, element_type_names());
}

// A number that is not finite comes as a string.
long double read_element(const Json& json) {
  if (json.is_number_unsigned()) return static_cast<long double>(json.get<std::uint64_t>());
  if (json.is_number_integer()) return static_cast<long double>(json.get<std::int64_t>());
  if (json.is_number()) return json.get<double>();
  if (const auto real = json.is_string() ? number_in<double>(json.get<std::string>()) : std::nullopt) return *real;
  throw UserError("a number is missing");
}

NewAttribute read_new_attribute(const Json& json) {
  NewAttribute attribute{Field(json, "name").required().text()};
  if (const std::optional<std::int64_t> tensor = Field(json, "tensor").integer()) {
    attribute.items = Operand{.added = 0 - static_cast<std::size_t>(*tensor)};
  }
  const Field value(json, "value");
  if (!value.is_present()) return attribute;
  attribute.is_list = json["value"].is_array();
  const Json::array_t items = attribute.is_list ? json["value"].get<Json::array_t>() : Json::array_t(1, json["value"]);
  const bool is_real = Field(json, "type").text().starts_with("float");
  if (!is_real && std::ranges::all_of(items, &Json::is_number_integer)) {
    attribute.items = mapped(items, [](const Json& item) { return item.get<std::int64_t>(); });
  } else if (!is_real && std::ranges::all_of(items, &Json::is_string)) {
    attribute.items = mapped(items, [](const Json& item) { return item.get<std::string>(); });
  } else {
    attribute.items = mapped(items, [](const Json& item) { return static_cast<float>(read_element(item)); });
  }
  return attribute;
}

}  // namespace

FixStep read_fix_step(const Json& json) {
  using enum FixStep::Kind;
  FixStep step{Field(json, "do")
                   .one_of<FixStep::Kind>(
                       {"add_tensor", "add_node", "set_attribute", "set_operator", "set_input", "replace", "remove"})};
  const Field node(json, "node");
  step.node = step.kind == set_operator || step.kind == set_input || step.kind == remove ? node.required().index()
                                                                                         : node.index();
  if (step.kind == add_tensor) {
    step.name = Field(json, "name").text();
    step.tensor.type = read_element_type(json);
    for (const std::uint64_t size : Field(json, "shape").indices())
      step.tensor.dims.push_back(static_cast<std::int64_t>(size));
    step.elements = Field(json, "elements").each(read_element);
    step.number = Field(json, "size").index().value_or(0);
  }
  if (step.kind == add_node || step.kind == set_operator) step.name = Field(json, "operator").required().text();
  if (step.kind == add_node) {
    step.operands = Field(json, "inputs").integers();
    step.number = Field(json, "outputs").index().value_or(1);
  }
  if (step.kind == set_attribute) step.attribute = read_new_attribute(json);
  if (step.kind == set_input || step.kind == replace) {
    step.number = *Field(json, step.kind == replace ? "value" : "input").required().index();
    step.operands.push_back(Field(json, "to").integer());
  }
  return step;
}

ShapeStep read_shape_step(const Json& json) {
  using enum ShapeStep::Kind;
  ShapeStep step{
      Field(json, "do").one_of<ShapeStep::Kind>({"require_rank", "require_dim", "set_shape", "set_type", "reject"})};
  if (step.kind == reject) {
    const Field fault(json, "fault");
    const std::size_t kind = fault.is_present() ? fault.one_of<std::size_t>({"shape", "type", "attribute"}) : 0;
    step.fault = std::array{FaultKind::shape, FaultKind::type, FaultKind::attribute}.at(kind);
    step.text = Field(json, "message").required().text();
    step.help = Field(json, "help").text();
    return step;
  }
  const bool is_requirement = step.kind == require_rank || step.kind == require_dim;
  step.port = *Field(json, is_requirement ? "input" : "output").required().index();
  if (is_requirement) step.number = *Field(json, step.kind == require_rank ? "rank" : "axis").required().integer();
  if (step.kind == require_dim) {
    step.sizes.push_back(parse_size_term(Field(json, "size").required().text()));
    step.text = Field(json, "why").required().text();
  }
  for (const std::string& size : Field(json, "shape").texts()) step.sizes.push_back(parse_size_term(size));
  if (step.kind == set_type) step.type = read_element_type(json);
  return step;
}

}  // namespace onnxlint::plugins::protocol
