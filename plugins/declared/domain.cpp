#include "plugins/declared/domain.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "linter/model/wording.h"
#include "linter/ops/runtime_operators.h"
#include "linter/text/mapped.h"
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"

namespace onnxlint::plugins {
namespace {

template <class... Args>
void require(bool holds, fmt::format_string<const Args&...> otherwise, const Args&... args) {
  if (!holds) throw UserError(fmt::vformat(otherwise.get(), fmt::make_format_args(args...)));
}

std::uint64_t bit_of(ElementType type) { return std::uint64_t{1} << static_cast<unsigned>(type); }

TypeSet types_from(std::string_view spellings) {
  TypeSet types;
  for (const std::string_view spelling : parts_of(spellings, " ")) {
    if (const std::optional<ElementType> element = parse_element_type(spelling)) {
      types.tensors |= bit_of(*element);
      continue;
    }
    require(spelling.ends_with(')') && !spelling.starts_with("tensor("),
            "{} is no type; write `float`, `int64` or `seq(tensor(float))`", quote(spelling));
    types.containers.emplace_back(spelling);
  }
  if (types.tensors != 0 || !types.containers.empty()) return types;
  for (int number = 1; is_known(ElementType{number}); ++number) types.tensors |= bit_of(ElementType{number});
  return types;
}

Parameters parameters_from(const std::vector<DeclaredParameter>& declared, std::vector<std::string_view>& variables) {
  constexpr int variadic = static_cast<int>(Presence::variadic);
  Parameters parameters{.at_most = declared.size()};
  for (const DeclaredParameter& each : declared) {
    require(!each.name.empty(), "an input or output has no name");
    require(each.presence >= 0 && each.presence <= variadic, "{} is no presence", each.presence);
    require(each.presence != variadic || &each == &declared.back(), "{} is variadic, but not the last",
            quote(each.name));
    Parameter& parameter = parameters.list.emplace_back(Parameter{
        .name = each.name, .presence = static_cast<Presence>(each.presence), .types = types_from(each.types)});
    if (parameter.presence != Presence::optional) parameters.at_least = parameters.list.size();
    if (parameter.presence == Presence::variadic) parameters.at_most = std::numeric_limits<int>::max();
    if (each.type_variable.empty()) continue;
    parameter.type_variable = std::ranges::find(variables, each.type_variable) - variables.begin();
    if (parameter.type_variable == variables.size()) variables.emplace_back(each.type_variable);
  }
  return parameters;
}

}  // namespace

AttributeSpec DomainBuilder::attribute_from(const DeclaredAttribute& declared) {
  require(!declared.name.empty(), "an attribute has no name");
  require(declared.type > 0 && declared.type <= static_cast<int>(AttributeType::types),
          "attribute {} has no valid type", quote(declared.name));
  AttributeSpec spec{storage_.text(declared.name), static_cast<AttributeType>(declared.type), declared.required};
  if (!declared.has_default) return spec;

  Attribute& value = storage_.make(Attribute{.name = spec.name, .type = spec.type});
  if (!declared.integers.empty()) value.items = std::span<const std::int64_t>(storage_.copy(declared.integers));
  if (!declared.reals.empty()) value.items = std::span<const float>(storage_.copy(declared.reals));
  const auto strings = mapped(declared.strings, [&](const std::string& text) { return storage_.text(text); });
  if (!strings.empty()) value.items = std::span<const std::string_view>(storage_.copy(strings));
  spec.default_value = &value;
  return spec;
}

CustomDomain& DomainBuilder::add_domain(std::string_view name, std::int64_t version, bool is_complete) {
  require(!name.empty() && !name.starts_with("ai.onnx") && !is_runtime_domain(name),
          "domain {} belongs to ONNX or ONNX Runtime, and cannot be declared", quote(domain_name(name)));
  require(std::ranges::count(domains_, name, &CustomDomain::name) == 0, "it declares domain {} twice", quote(name));
  return domains_.emplace_back(CustomDomain{storage_.text(name), plugin_, version, is_complete});
}

CustomDomain& DomainBuilder::reach_domain(std::string_view name, std::int64_t version) {
  const auto known = std::ranges::find(domains_, name, &CustomDomain::name);
  if (known == domains_.end()) return add_domain(name, version, false);
  known->version = std::max(known->version, version);
  return *known;
}

void DomainBuilder::add_operator(CustomDomain& domain, const DeclaredOperator& declared,
                                 std::function<void(Call&)> infer) try {
  const auto is_same = [&](const CustomOperator& op) { return op.name == declared.name && op.since == declared.since; };
  require(std::ranges::none_of(domain.operators, is_same), "it is declared twice for version {}", declared.since);
  require(!declared.name.empty(), "it has no name");
  require(declared.since >= 1 && declared.since <= domain.version,
          "`since` is {}, but must be from 1 to the version, {}", declared.since, domain.version);
  CustomOperator op;
  op.name = storage_.text(declared.name);
  op.since = declared.since;
  std::vector<std::string_view> variables;
  op.inputs = parameters_from(declared.inputs, variables);
  op.outputs = parameters_from(declared.outputs, variables);
  for (const DeclaredAttribute& attribute : declared.attributes) op.attributes.push_back(attribute_from(attribute));
  op.infer = std::move(infer);
  domain.operators.push_back(std::move(op));
} catch (const UserError& error) {
  throw UserError(
      fmt::format("operator {}: {}", quote(fmt::format("{}.{}", domain.name, declared.name)), error.what()));
}

}  // namespace onnxlint::plugins
