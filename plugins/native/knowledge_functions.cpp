// The functions of the table that offer accepted sizes, cost, axes, ranges and traits.

#include "linter/analysis/implied_attributes.h"
#include "linter/axes/verdict.h"
#include "linter/engine/range_premises.h"
#include "linter/sizes/accepted_sizes.h"
#include "linter/sizes/size_law.h"
#include "linter/text/mapped.h"
#include "plugins/knowledge.h"
#include "plugins/native/callback.h"
#include "plugins/native/sizes.h"

namespace onnxlint::plugins::native {
namespace {

std::vector<GivenSizes::Dimension> sizes_from(const OnnxlintNamedSize* sizes, std::size_t count) {
  return mapped(std::span(sizes, count), [](const OnnxlintNamedSize& each) {
    return GivenSizes::Dimension{std::string(view(each.name)), each.size};
  });
}

void add_dimensions(OnnxlintApi& table) {
  table.size_at = guarded([](OnnxlintContext*, OnnxlintSize size, const OnnxlintNamedSize* sizes, std::size_t count) {
    const std::optional<std::int64_t> number = size_at(expr_of(size), sizes_from(sizes, count));
    return size_of(number ? Expr(*number) : Expr());
  });
  table.dimension = guarded([](OnnxlintContext* context, std::size_t index, OnnxlintDimension* result) {
    const auto& accepted = rule_of(context).get<AcceptedSizes>();
    if (index >= accepted.symbols().size()) return false;
    const SizeSet sizes = accepted.sizes_of(index);
    *result = {.name = keep(context, accepted.name_of(index)), .text = lend("no size"), .min = 1, .step = 1};
    if (sizes.is_empty()) return true;
    const SizeLaw law(sizes);
    *result = {result->name, keep(context, in_words(law)), law.least, law.most.value_or(-1), law.step};
    return true;
  });
  table.dimension_accepts = guarded([](OnnxlintContext* context, std::size_t index, std::int64_t size) {
    const auto& accepted = rule_of(context).get<AcceptedSizes>();
    return index < accepted.symbols().size() && (size < 1 || accepted.sizes_of(index).has(size));
  });
}

}  // namespace

void add_knowledge_functions(OnnxlintApi& table) {
  add_dimensions(table);
  table.node_has_trait = guarded([](OnnxlintContext*, const OnnxlintNode* node, OnnxlintText name) {
    const Trait trait = parse_trait(view(name));
    return node && onnxlint::has_trait(*from(node), trait);
  });
  table.node_implied_attribute = guarded([](OnnxlintContext* context, const OnnxlintNode* node, OnnxlintText name) {
    const bool is_open = node && context->rule && !from(node)->attribute(view(name));
    return handle_of(is_open ? context->rule->get<ImpliedAttributes>().find(*from(node), view(name)) : nullptr);
  });
  table.cost = guarded([](OnnxlintContext* context, const OnnxlintNode* node, std::int32_t which,
                          const OnnxlintNamedSize* sizes, std::size_t count, double* result) {
    const CostSummary cost = cost_at(from(node), sizes_from(sizes, count), rule_of(context).analyses());
    const Figure* const figure = item_at(std::array{&cost.macs, &cost.flops, &cost.peak_activation_bytes},
                                         static_cast<std::size_t>(which) - ONNXLINT_MACS);
    if (!figure || !figure->number || figure->is_partial) return false;
    *result = *figure->number;
    return true;
  });
  table.value_range = guarded([](OnnxlintContext* context, const OnnxlintValue* value, OnnxlintRange* result) {
    Context& rule = rule_of(context);
    const ValueRange& range = ranges_under(rule.settings(), rule.analyses()).of(from(value));
    *result = {range.bounds.low, range.bounds.high, range.reach.span.low, range.reach.span.high, range.bounds.has_nan};
  });
  static_assert(static_cast<int>(Whereabouts::State::mixed) == ONNXLINT_POSITIONS_MIXED);
  table.value_placement = guarded([](OnnxlintContext* context, const OnnxlintValue* value, OnnxlintText dimension,
                                     std::size_t* axis, const OnnxlintNode** origin) {
    const Whereabouts found =
        value ? whereabouts_of(view(dimension), *from(value), rule_of(context).analyses()) : Whereabouts();
    *axis = found.axis;
    *origin = handle_of(found.origin);
    return static_cast<std::int32_t>(found.state);
  });
  table.batching = guarded([](OnnxlintContext* context) -> std::int32_t {
    using enum axes::Verdict::Kind;
    const axes::Verdict::Kind kind = axes::batching_of(rule_of(context).analyses()).kind;
    if (kind == unknown) return ONNXLINT_POSITIONS_UNKNOWN;
    return kind == mixed ? ONNXLINT_POSITIONS_MIXED : ONNXLINT_POSITIONS_APART;
  });
}

}  // namespace onnxlint::plugins::native
