// The functions of the table through which a plugin registers. They only copy: the parent process judges the result.

#include "linter/text/mapped.h"
#include "plugins/native/callback.h"
#include "plugins/native/offer.h"

namespace onnxlint::plugins::native {
namespace {

// Beyond this a count is surely garbage, and would only exhaust the memory.
constexpr std::size_t longest_list = 1 << 16;

std::string copy(const char* text) { return text ? text : ""; }
std::int64_t copy(std::int64_t number) { return number; }
float copy(float number) { return number; }
OfferedOption copy(const OnnxlintOption& option);
DeclaredParameter copy(const OnnxlintParameter& parameter);
DeclaredAttribute copy(const OnnxlintAttributeSpec& spec);
OfferedOperator copy(const OnnxlintOperator& op);

template <class Item>
auto copy(const Item* items, std::size_t count) {
  if (count > longest_list || (count > 0 && !items)) {
    throw std::runtime_error(fmt::format("it gave a {}list of {} items", items ? "" : "null ", count));
  }
  return mapped(std::span(items, count), [](const Item& item) { return copy(item); });
}

OfferedOption copy(const OnnxlintOption& option) {
  const OnnxlintOptionValue& value = option.default_value;
  return {copy(option.name), copy(option.help), value.type,
          value.integer,     value.real,        copy(value.texts, value.text_count)};
}

DeclaredParameter copy(const OnnxlintParameter& parameter) {
  return {copy(parameter.name), copy(parameter.types), copy(parameter.type_variable), parameter.presence};
}

DeclaredAttribute copy(const OnnxlintAttributeSpec& spec) {
  DeclaredAttribute attribute{copy(spec.name), spec.type, spec.required, spec.default_items != nullptr};
  if (!attribute.has_default) return attribute;
  using enum AttributeType;
  const auto is = [&](AttributeType one, AttributeType many) {
    return spec.type == static_cast<int>(many) || (spec.type == static_cast<int>(one) && spec.default_count == 1);
  };
  if (is(integer, integers)) {
    attribute.integers = copy(static_cast<const std::int64_t*>(spec.default_items), spec.default_count);
  } else if (is(real, reals)) {
    attribute.reals = copy(static_cast<const float*>(spec.default_items), spec.default_count);
  } else if (is(string, strings)) {
    attribute.strings = copy(static_cast<const char* const*>(spec.default_items), spec.default_count);
  } else {
    throw std::runtime_error(fmt::format("the default of attribute {} does not suit its type", quote(attribute.name)));
  }
  return attribute;
}

OfferedOperator copy(const OnnxlintOperator& op) {
  return {op,
          {copy(op.name), op.since, copy(op.inputs, op.input_count), copy(op.outputs, op.output_count),
           copy(op.attributes, op.attribute_count)}};
}

OfferedRule copy(const OnnxlintRule& rule) {
  return {.raw = rule,
          .category = copy(rule.category),
          .options = copy(rule.options, rule.option_count),
          .description = {.id = copy(rule.id),
                          .summary = copy(rule.summary),
                          .why = copy(rule.why),
                          .remedy = copy(rule.remedy),
                          .quiet = copy(rule.quiet),
                          .example = copy(rule.example),
                          .operators = copy(rule.operators, rule.operator_count)}};
}

OfferedDomain copy(const OnnxlintDomain& domain) {
  return {copy(domain.name), domain.version, domain.is_complete, copy(domain.operators, domain.operator_count)};
}

OfferedReporter copy(const OnnxlintReporter& reporter) {
  return {reporter, copy(reporter.name), copy(reporter.summary)};
}

template <auto List>
const auto add = guarded([](OnnxlintContext* context, const auto* declared) {
  if (!declared) throw std::runtime_error("it registered a null pointer");
  (only_in(context->offer, "`onnxlint_plugin`").*List).push_back(copy(*declared));
});

RuleDescription& last_rule(OnnxlintContext* context) {
  std::vector<OfferedRule>& rules = only_in(context->offer, "`onnxlint_plugin`").rules;
  if (rules.empty()) throw std::runtime_error("it described a rule before it had added one");
  return rules.back().description;
}

}  // namespace

DeclaredAttribute copy_attribute(const OnnxlintAttributeSpec& spec) { return copy(spec); }

void add_offer_functions(OnnxlintApi& table) {
  table.add_rule = add<&Offer::rules>;
  table.add_domain = add<&Offer::domains>;
  table.add_reporter = add<&Offer::reporters>;
  table.set_rule_pattern =
      guarded([](OnnxlintContext* context, OnnxlintText text) { last_rule(context).pattern = view(text); });
  table.set_rule_fix =
      guarded([](OnnxlintContext* context, OnnxlintText text) { last_rule(context).fix = view(text); });
}

}  // namespace onnxlint::plugins::native
