// Turns a row of the table of ONNX Runtime's operators into a schema, when a node first needs it.

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <map>
#include <ranges>

#include <mutex>
#include "linter/model/arena.h"
#include "linter/ops/runtime_operators.h"
#include "linter/ops/schema.h"

namespace onnxlint {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part.begin(), part.end());
  return parts;
}

struct TypeVariable {
  std::string_view name;
  TypeSet types;
};

TypeVariable read_variable(std::string_view text) {
  const std::vector<std::string_view> sides = split(text, '=');
  TypeVariable variable{.name = sides[0]};
  for (const std::string_view spelling : split(sides[1], '|')) {
    if (spelling.ends_with(')')) {
      variable.types.containers.emplace_back(spelling);
    } else if (const std::optional<ElementType> element = parse_element_type(spelling)) {
      variable.types.tensors |= std::uint64_t{1} << static_cast<unsigned>(*element);
    }
  }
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
  for (const std::string_view item : split(text, ' ')) {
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

template <class Number>
Number number_in(std::string_view text) {
  Number number{};
  std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
  return number;
}

AttributeSpec read_attribute(std::string_view text, Arena& arena) {
  const Declaration declared(text);
  const std::vector<std::string_view> sides = split(declared.type, '=');
  AttributeSpec spec{.name = declared.name, .type = attribute_type_named(sides[0]), .required = declared.mark.empty()};
  if (sides.size() == 1) return spec;
  Attribute& preset = arena.make(Attribute{.name = spec.name, .type = spec.type});
  const auto hold = [&]<class T>(T value) { preset.items = std::span<const T>(arena.copy(std::array{value})); };
  if (spec.type == AttributeType::integer) hold(number_in<std::int64_t>(sides[1]));
  if (spec.type == AttributeType::real) hold(number_in<float>(sides[1]));
  if (spec.type == AttributeType::string) hold(sides[1]);
  spec.default_value = &preset;
  return spec;
}

Schema read_schema(const RuntimeOperator& form, Arena& arena) {
  std::vector<TypeVariable> variables;
  std::ranges::transform(split(form.types, ' '), std::back_inserter(variables), read_variable);
  Schema schema{.domain = form.domain,
                .name = form.name,
                .since = form.since,
                .until = std::max(form.since, form.until),
                .takes_any_attribute = form.takes_any_attribute,
                .inputs = read_parameters(form.inputs, form.least_inputs, variables),
                .outputs = read_parameters(form.outputs, form.least_outputs, variables)};
  for (const std::string_view item : split(form.attributes, ' ')) {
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
