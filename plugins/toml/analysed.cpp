#include "plugins/toml/analysed.h"

#include <array>
#include <cmath>

#include "linter/analysis/implied_attributes.h"
#include "linter/ranges/ranges.h"
#include "linter/shapes/inference.h"
#include "plugins/knowledge.h"

namespace onnxlint::plugins::custom::analysed {
namespace {

using conditions::list_of;

Datum datum_of_figure(const Figure& figure) {
  if (figure.exact.empty() || figure.is_partial) return {};
  return figure.number ? datum_of(*figure.number) : Datum{.kind = Datum::Kind::dynamic, .text = figure.brief};
}

Datum ends_of(const Reals& reals) {
  if (reals.is_empty()) return {};
  return list_of(std::array{reals.low, reals.high},
                 [](double end) { return std::isinf(end) ? Datum{} : datum_of(end); });
}

}  // namespace

Fact attribute(const std::string& name) {
  return [stated = facts::attribute(name, facts::Tensors::read), name](const Node& node, Analyses& analyses) {
    Datum datum = stated.of(datum_of(&node), analyses);
    const Attribute* const implied =
        datum.is(Datum::Kind::absent) ? analyses.get<ImpliedAttributes>().find(node, name) : nullptr;
    if (!implied) return datum;
    Node written = node;
    written.attributes = {implied, 1};
    return stated.of(datum_of(&written), analyses);
  };
}

Fact has_any(Trait traits) {
  return [traits](const Node& node, Analyses& /*analyses*/) {
    return operator_row(*node.op) ? datum_of(has_trait(node, traits)) : Datum{};
  };
}

Datum macs(const Node& node, Analyses& analyses) { return datum_of_figure(cost_at(&node, {}, analyses).macs); }
Datum flops(const Node& node, Analyses& analyses) { return datum_of_figure(cost_at(&node, {}, analyses).flops); }

Datum elements(const Value& value, Analyses& analyses) {
  Datum found = facts::elements(value, analyses);
  const Facts& known = analyses.get<Inference>().of(value);
  const auto reals = found.is_missing() && is_float(known.element) ? known_floats(value, analyses) : std::nullopt;
  if (!reals) return found;
  found = list_of(*reals);
  for (Datum& real : found.items) real.is_single = known.element != ElementType::float64;
  return known.rank() == 0U && found.items.size() == 1 ? found.items.front() : found;
}

Datum bounds(const Value& value, Analyses& analyses) { return ends_of(analyses.get<Ranges>().of(&value).bounds); }
Datum reaches(const Value& value, Analyses& analyses) { return ends_of(analyses.get<Ranges>().of(&value).reach.span); }

Datum batch_axis(const Value& value, Analyses& analyses) {
  const Whereabouts found = whereabouts_of("", value, analyses);
  if (found.state == Whereabouts::State::apart) return datum_of(found.axis);
  return found.state == Whereabouts::State::unknown ? Datum{} : Datum::absent();
}

}  // namespace onnxlint::plugins::custom::analysed
