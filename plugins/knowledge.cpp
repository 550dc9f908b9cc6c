#include "plugins/knowledge.h"

#include <algorithm>
#include <array>
#include <map>

#include "linter/axes/batching.h"
#include "linter/cost/cost.h"
#include "linter/edit/literal.h"
#include "linter/model/wording.h"
#include "linter/sizes/formula.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"

namespace onnxlint::plugins {
namespace {

using NamedTrait = std::pair<std::string_view, Trait>;

// Plugins depend on these names, so they stay even if a trait is renamed.
#define TRAIT(name) NamedTrait(#name, Trait::name)
constexpr std::array named_traits{TRAIT(elementwise), TRAIT(broadcasts), TRAIT(copies),         TRAIT(rearranges),
                                  TRAIT(casts),       TRAIT(selects),    TRAIT(looks_up),       TRAIT(fills),
                                  TRAIT(resizes),     TRAIT(reduces),    TRAIT(pools),          TRAIT(reads_shape),
                                  TRAIT(random),      TRAIT(quantizes),  TRAIT(dequantizes),    TRAIT(unpacks),
                                  TRAIT(layer),       TRAIT(convolves),  TRAIT(matrix_product), TRAIT(adds_bias),
                                  TRAIT(recurrent),   TRAIT(predicts),   TRAIT(normalizes),     TRAIT(attends),
                                  TRAIT(softmax),     TRAIT(per_sample), TRAIT(along_axis),     TRAIT(from_axis),
                                  TRAIT(arithmetic),  TRAIT(orders),     TRAIT(tests),          TRAIT(clamps),
                                  TRAIT(linear),      TRAIT(self_gated), TRAIT(keeps_nan),      TRAIT(takes_infinity)};
#undef TRAIT

constexpr int longest_way_to_constant = 8;

std::optional<std::vector<double>> floats_of(const Value* value, const Inference& inference, int steps_left) {
  if (auto reals = inference.reals(value)) return reals;
  const Node* const node = value && !value->is_redefined ? value->producer : nullptr;
  if (!node || steps_left == 0) return std::nullopt;
  if (node->is("Constant") && node->attributes.size() == 1 && node->attributes.front().reference.empty()) {
    const Attribute& held = node->attributes.front();
    if (const std::optional<float> real = held.real()) return std::vector<double>{*real};
    if (held.type != AttributeType::reals) return std::nullopt;
    return std::vector<double>(held.list<float>().begin(), held.list<float>().end());
  }
  const Facts& facts = inference.of(value);
  const bool keeps_order =
      has_trait(*node, Trait::copies | Trait::casts) || (has_trait(*node, Trait::rearranges) && facts.count().is(1));
  if (!keeps_order || !is_float(facts.element) || !can_hold_numbers(facts.element)) return std::nullopt;
  auto reals = floats_of(node->input(0), inference, steps_left - 1);
  if (!reals) return std::nullopt;
  for (double& real : *reals) real = rounded_to(facts.element, real);
  return reals;
}

struct PricedModel {
  PricedModel(Analyses& analyses, GivenSizes sizes) : cost(analyses, std::move(sizes)), summary(summary_of(cost)) {
    for (const Uncounted& gap : cost.bill().uncounted) gaps.emplace(gap.node, &gap);
  }

  Cost cost;
  CostSummary summary;
  std::unordered_map<const Node*, const Uncounted*> gaps;
};

// Each is a pass over the model, and a rule asks again for every node.
struct KnownPasses {
  explicit KnownPasses(Analyses& /*analyses*/) {}

  mutable std::map<std::map<std::string, std::int64_t>, PricedModel> costs;
  mutable std::map<std::string, axes::AxisFlow, std::less<>> flows;
};

const PricedModel& priced_at(NamedSizes sizes, Analyses& analyses) {
  constexpr std::size_t most_kept = 16;
  std::map<std::string, std::int64_t> key;
  for (const auto& [name, size] : sizes) {
    if (size < 0) throw std::runtime_error(fmt::format("it gave {} the size {}", quote(name), size));
    key.emplace(name, size);
  }
  auto& costs = analyses.get<KnownPasses>().costs;
  if (const auto known = costs.find(key); known != costs.end()) return known->second;
  if (costs.size() == most_kept) costs.clear();
  GivenSizes all = analyses.model().given_sizes;
  all.dimensions.insert(all.dimensions.end(), sizes.begin(), sizes.end());
  return costs.try_emplace(std::move(key), analyses, std::move(all)).first->second;
}

const axes::AxisFlow* flow_of(std::string_view dimension, Analyses& analyses) {
  if (dimension.empty()) {
    const auto& batches = analyses.get<axes::Batching>().batches();
    return batches.size() == 1 ? &batches.front().flow : nullptr;
  }
  auto& flows = analyses.get<KnownPasses>().flows;
  if (const auto known = flows.find(dimension); known != flows.end()) return &known->second;
  const auto& inference = analyses.get<Inference>();
  for (const InputSymbol& input : inference.results().input_symbols) {
    if (in_words(input.symbol) != dimension) continue;
    auto sources = axes::axes_of_size(*analyses.model().graph, inference, input.symbol);
    if (sources.empty()) break;
    return &flows.try_emplace(std::string(dimension), analyses, inference, std::move(sources)).first->second;
  }
  return nullptr;
}

}  // namespace

std::optional<std::vector<double>> known_floats(const Value& value, Analyses& analyses) {
  return floats_of(&value, analyses.get<Inference>(), longest_way_to_constant);
}

std::vector<std::string_view> trait_names() { return mapped(named_traits, &NamedTrait::first); }

std::vector<std::string_view> trait_names(const Operator& op) {
  std::vector<std::string_view> names;
  for (const auto& [name, trait] : named_traits) {
    if (has_trait(op, trait)) names.push_back(name);
  }
  return names;
}

Trait parse_trait(std::string_view name) { return find_named("trait", name, named_traits, &NamedTrait::first).second; }

std::optional<std::int64_t> size_at(const Expr& size, NamedSizes sizes) {
  SizeNames names;
  for (const auto& [name, number] : sizes) names.add(name, Formula::of_number(number));
  return names.formula_of(size).at({});
}

CostSummary cost_at(const Node* node, NamedSizes sizes, Analyses& analyses) {
  const PricedModel& priced = priced_at(sizes, analyses);
  if (!node) return priced.summary;
  const Bill& bill = priced.cost.bill();
  const auto found = bill.by_node.find(node);
  const Work work = found == bill.by_node.end() ? Work() : found->second;
  const auto gap = priced.gaps.find(node);
  const bool has_gap = gap != priced.gaps.end();
  const bool holds_gap = bill.partly_counted.contains(node);
  return {.macs = figure_of(work.macs, holds_gap || (has_gap && gap->second->lacks_macs)),
          .flops = figure_of(work.flops, holds_gap || (has_gap && gap->second->lacks_flops))};
}

std::string_view in_words(Whereabouts::State state) {
  return std::to_array<std::string_view>({"unknown", "absent", "apart", "mixed"}).at(static_cast<std::size_t>(state));
}

Whereabouts whereabouts_of(std::string_view dimension, const Value& value, Analyses& analyses) {
  using Kind = axes::Placement::Kind;
  const axes::AxisFlow* const flow = flow_of(dimension, analyses);
  if (!flow || value.graph->function) return {};
  const axes::Placement& placement = flow->of(&value);
  if (placement.is(Kind::absent)) return {Whereabouts::State::absent};
  if (placement.is(Kind::along)) return {Whereabouts::State::apart, placement.axis};
  return placement.is(Kind::mixed) ? Whereabouts{Whereabouts::State::mixed, 0, placement.origin} : Whereabouts();
}

}  // namespace onnxlint::plugins
