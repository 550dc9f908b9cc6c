// Turns a row of the table of ONNX Runtime's operators into a schema, when a node first needs it.

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <mutex>

#include "linter/model/arena.h"
#include "linter/ops/runtime_operators.h"
#include "linter/ops/schema.h"
#include "linter/text/mapped.h"
#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

struct TypeVariable {
  std::string_view name;
  TypeSet types;
};

TypeVariable read_variable(std::string_view text) {
  const std::size_t equals = text.find('=');
  TypeVariable variable{.name = text.substr(0, equals)};
  for (const std::string_view spelling : parts_of(text.substr(equals + 1), "|")) variable.types.add(spelling);
  return variable;
}

// Of `name?:T`, these are `name`, `?` and `T`.
struct Declaration {
  explicit Declaration(std::string_view text) {
    const std::size_t colon = text.find(':');
    name = text.substr(0, text.find_first_of("?*:"));
    mark = text.substr(name.size(), colon - name.size());
    type = text.substr(colon + 1);
  }

  std::string_view name;
  std::string_view mark;
  std::string_view type;
};

Parameters read_parameters(std::string_view text, std::size_t at_least, const std::vector<TypeVariable>& variables) {
  Parameters parameters{.at_least = at_least};
  for (const std::string_view item : parts_of(text, " ")) {
    const Declaration declared(item);
    const auto variable = std::ranges::find(variables, declared.type, &TypeVariable::name);
    Parameter& parameter =
        parameters.list.emplace_back(Parameter{.name = std::string(declared.name), .types = variable->types});
    if (!declared.mark.empty()) parameter.presence = declared.mark == "?" ? Presence::optional : Presence::variadic;
    if (declared.mark != "**") parameter.type_variable = variable - variables.begin();
    parameters.at_most =
        parameter.presence == Presence::variadic ? std::numeric_limits<int>::max() : parameters.list.size();
  }
  return parameters;
}

AttributeType attribute_type_named(std::string_view name) {
  auto type = AttributeType::types;
  while (type != AttributeType::undefined && in_words(type) != name) {
    type = static_cast<AttributeType>(static_cast<int>(type) - 1);
  }
  return type;
}

AttributeSpec read_attribute(std::string_view text, Arena& arena) {
  const Declaration declared(text);
  const std::string_view type = declared.type.substr(0, declared.type.find('='));
  AttributeSpec spec{.name = declared.name, .type = attribute_type_named(type), .required = declared.mark.empty()};
  if (type == declared.type) return spec;
  const std::string_view spelling = declared.type.substr(type.size() + 1);
  Attribute& preset = arena.make(Attribute{.name = spec.name, .type = spec.type});
  const auto hold = [&]<class T>(T value) { preset.items = std::span<const T>(arena.copy(std::array{value})); };
  if (spec.type == AttributeType::integer) hold(number_in<std::int64_t>(spelling).value_or(0));
  if (spec.type == AttributeType::real) hold(number_in<float>(spelling).value_or(0));
  if (spec.type == AttributeType::string) hold(spelling);
  spec.default_value = &preset;
  return spec;
}

Schema read_schema(const RuntimeOperator& form, Arena& arena) {
  const std::vector<TypeVariable> variables = mapped(parts_of(form.types, " "), read_variable);
  Schema schema{.domain = form.domain,
                .name = form.name,
                .since = form.since,
                .until = std::max(form.since, form.until),
                .takes_any_attribute = form.takes_any_attribute,
                .inputs = read_parameters(form.inputs, form.least_inputs, variables),
                .outputs = read_parameters(form.outputs, form.least_outputs, variables)};
  for (const std::string_view item : parts_of(form.attributes, " ")) {
    schema.attributes.push_back(read_attribute(item, arena));
  }
  return schema;
}

}  // namespace

const Schema& schema_of(const RuntimeOperator& form) {
  static std::mutex building;
  const std::scoped_lock lock(building);
  static Arena defaults;
  static std::map<const RuntimeOperator*, Schema> built;
  const auto found = built.find(&form);
  return found != built.end() ? found->second : built.emplace(&form, read_schema(form, defaults)).first->second;
}

bool is_runtime_schema(const Schema& schema) { return !schema.native && !schema.custom; }

}  // namespace onnxlint
