#include <limits>
#include <set>

#include "linter/ops/runtime_operators.h"
#include "linter/shapes/call.h"
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"
#include "plugins/native/callback.h"
#include "plugins/native/library.h"

namespace onnxlint::plugins::native {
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

Parameters parameters_from(const std::vector<OfferedParameter>& offered, std::vector<std::string_view>& variables) {
  Parameters parameters{.at_most = offered.size()};
  for (const OfferedParameter& each : offered) {
    require(!each.name.empty(), "an input or output has no name");
    require(each.presence >= ONNXLINT_REQUIRED && each.presence <= ONNXLINT_VARIADIC, "{} is no presence",
            each.presence);
    require(each.presence != ONNXLINT_VARIADIC || &each == &offered.back(), "{} is variadic, but not the last",
            quote(each.name));
    static_assert(static_cast<int>(Presence::variadic) == ONNXLINT_VARIADIC);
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

AttributeSpec attribute_from(const OfferedAttribute& offered, Arena& storage) {
  require(!offered.name.empty(), "an attribute has no name");
  require(offered.type > 0 && offered.type <= static_cast<int>(AttributeType::types), "attribute {} has no valid type",
          quote(offered.name));
  AttributeSpec spec{offered.name, static_cast<AttributeType>(offered.type), offered.required};
  if (!offered.has_default) return spec;

  Attribute& value = storage.make(Attribute{.name = spec.name, .type = spec.type});
  if (!offered.integers.empty()) value.items = std::span<const std::int64_t>(offered.integers);
  if (!offered.reals.empty()) value.items = std::span<const float>(offered.reals);
  const std::vector<std::string_view> strings(offered.strings.begin(), offered.strings.end());
  if (!strings.empty()) value.items = std::span<const std::string_view>(storage.copy(strings));
  spec.default_value = &value;
  return spec;
}

CustomOperator operator_from(const OfferedOperator& offered, std::int64_t newest, Arena& storage) {
  require(!offered.name.empty(), "it has no name");
  require(offered.raw.since >= 1 && offered.raw.since <= newest, "`since` is {}, but must be from 1 to the version, {}",
          offered.raw.since, newest);
  CustomOperator op;
  op.name = offered.name;
  op.since = offered.raw.since;
  std::vector<std::string_view> variables;
  op.inputs = parameters_from(offered.inputs, variables);
  op.outputs = parameters_from(offered.outputs, variables);
  for (const OfferedAttribute& attribute : offered.attributes)
    op.attributes.push_back(attribute_from(attribute, storage));
  return op;
}

void infer(Library& library, std::size_t domain, std::size_t index, Call& call) {
  try {
    const OnnxlintOperator& op = library.opened().domains.at(domain).operators.at(index).raw;
    OnnxlintContext context{.call = &call};
    call_plugin(context, [&] { op.infer(&context, handle_of(&call.node()), op.data); });
  } catch (const std::runtime_error& error) {
    throw ShapeFunctionFailure(error.what());
  }
}

void require_free(std::string_view name, const std::vector<CustomDomain>& own, const CustomDomains& others) {
  require(!name.empty() && !name.starts_with("ai.onnx") && !is_runtime_domain(name),
          "domain {} belongs to ONNX or ONNX Runtime, and cannot be declared", quote(domain_name(name)));
  require(std::ranges::count(own, name, &CustomDomain::name) == 0, "it declares domain {} twice", quote(name));
  if (const CustomDomain* taken = others.find(name)) {
    throw UserError(fmt::format("domain {} is already declared by plugin {}", quote(name), quote(taken->plugin)));
  }
}

}  // namespace

std::vector<CustomDomain> domains_of(Library& library, Arena& storage, const CustomDomains& taken) {
  std::vector<CustomDomain> domains;
  for (const OfferedDomain& offered : library.offer.domains) {
    require_free(offered.name, domains, taken);
    CustomDomain domain{offered.name, library.name, offered.version, offered.is_complete};
    std::set<std::pair<std::string_view, std::int64_t>> forms;
    for (const OfferedOperator& op : offered.operators) {
      const std::size_t index = domain.operators.size();
      try {
        require(forms.emplace(op.name, op.raw.since).second, "it is declared twice for version {}", op.raw.since);
        domain.operators.push_back(operator_from(op, offered.version, storage));
      } catch (const UserError& error) {
        throw UserError(fmt::format("operator {}: {}", quote(offered.name + '.' + op.name), error.what()));
      }
      if (!op.raw.infer) continue;
      domain.operators.back().infer = [&library, number = domains.size(), index](Call& call) {
        infer(library, number, index, call);
      };
    }
    domains.push_back(std::move(domain));
  }
  return domains;
}

}  // namespace onnxlint::plugins::native
