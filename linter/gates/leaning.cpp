#include "linter/gates/leaning.h"

#include <array>
#include <cmath>

#include "linter/gates/lineage.h"
#include "linter/gates/tests.h"
#include "linter/ops/traits.h"

namespace onnxlint::gates {
namespace {

constexpr std::size_t most_clauses = 64;
constexpr float most_bits = 1e6;
constexpr float usual_run = 16;  // Of a running sum.
constexpr double negligible = 0.02;
constexpr Reals anything{-far, far};

bool is_bounded(const Reals& range) { return range.magnitude() < far / 1e6; }
bool rises(const Lean& lean) { return lean.fired.value.high > lean.usual.value.high; }

void turn_around(Lean& lean) {
  using enum Clause::Relation;
  std::swap(lean.usual, lean.fired);
  for (Clause& clause : lean.clauses) {
    if (clause.relation == above || clause.relation == below)
      clause.relation = clause.relation == above ? below : above;
  }
}

// Once one hit is seen to be enough, or not to be, a count has become a verdict.
void resolve_count(Lean& lean) {
  const double full = excess(lean.fired.value, lean.usual.value);
  const double single = excess(lean.partly, lean.usual.value);
  if (single <= negligible * std::min(full, 1.0)) {
    lean.fired.bits = lean.bits_of_all;
    lean.usual.bits = 0;
    lean.partly = {};
  } else if (excess(lean.fired.value, lean.partly) <= negligible * full) {
    lean.partly = {};
    if (lean.fired.bits >= rare_bits || lean.usual.bits <= lean.fired.bits) lean.terms = 1;
  }
}

// Absent if the outcomes can no longer be told apart.
std::optional<Lean> settled(Lean lean, const Operation& operation, const Gauge& gauge) {
  const double swing = std::max(excess(lean.fired.value, lean.usual.value), excess(lean.usual.value, lean.fired.value));
  const bool is_narrow = is_bounded(lean.usual.value) && lean.usual.value.width() <= negligible * swing;
  if (lean.usual.value.is_point() && swing == 0) return std::nullopt;
  if (!lean.is_flat && excess(lean.fired.value, lean.usual.value) == 0) return std::nullopt;
  if (!lean.is_flat && is_narrow) {
    lean.is_flat = true;
    lean.test = &operation.node;
  }
  if (gauge.inference().of(operation.output).element == ElementType::boolean && lean.usual.value.is_point())
    lean.fired.value = Reals::point(1 - lean.usual.value.low);
  if (lean.is_count()) resolve_count(lean);
  if (!lean.is_count() && lean.fired.bits < rare_bits && lean.usual.bits > lean.fired.bits) turn_around(lean);
  lean.fired.bits = std::min(lean.fired.bits, most_bits);
  lean.usual.bits = std::min(lean.usual.bits, most_bits);
  lean.bits_of_all = std::min(lean.bits_of_all, most_bits);
  lean.terms = std::min(lean.terms, most_bits);
  return lean;
}

template <class Function>
void map_outcomes(Lean& lean, const Function& function) {
  for (Reals* range : {&lean.usual.value, &lean.fired.value, &lean.partly}) {
    if (range->is_empty()) continue;
    const Reals result = function(*range);
    *range =
        result.is_empty() ? anything : Reals{std::clamp(result.low, -far, far), std::clamp(result.high, -far, far)};
  }
}

// The sum of `n` elements. Unless the test asks something of each, "all of them" is an input that is blank or padded.
void add_up(Lean& lean, float n, bool asks) {
  const Reals hit = lean.fired.value;
  const auto total = [&](const Reals& hits) { return (hit * hits) + (lean.usual.value * (Reals::point(n) - hits)); };
  const float each = lean.is_count() ? lean.bits_of_all : lean.fired.bits;
  const Reals partly = (lean.is_count() ? lean.partly : hit) + (lean.usual.value * Reals::point(n - 1));
  lean.fired.value = total(asks ? Reals::point(n) : Reals{std::min(2.0F, n - 1), std::max(n / 2, 1.0F)});
  lean.usual = {lean.usual.value * Reals::point(n), asks ? lean.usual.bits * n : 0};
  lean.partly = partly;
  lean.bits_of_all = each * (asks ? n : 2);
  if (asks) lean.terms *= n;
}

std::optional<Lean> reduce(Lean lean, const Operation& operation, const Gauge& gauge) {
  const Node& node = operation.node;
  const Signal& x = *operation.data.front();
  const float n = gauge.pooled(operation);
  const Clause& first = lean.clauses.front();
  const bool spells_key = first.is_pattern && n * lean.terms <= gauge.count(first.key).value_or(most_bits);
  const bool asks = spells_key || asks_of_each(operation, x, n, gauge);
  const bool adds = operation.role == Role::sum || operation.role == Role::norm;
  if (n > 1 && adds && lean.is_flat) {
    add_up(lean, n, asks);
  } else if (n > 1 && (adds || rises(lean) == (operation.role == Role::all))) {
    if (!asks && !lean.is_flat) return std::nullopt;
    lean.fired.bits = asks ? lean.fired.bits * n : std::min(lean.fired.bits, 1.0F);
    lean.bits_of_all *= asks ? n : 0;
    lean.terms *= asks ? n : 1;
    if (adds) map_outcomes(lean, [&](const Reals& each) { return each * Reals::point(n); });
  } else if (asks) {
    lean.usual.bits *= n;
  }
  const bool averages = node.is("ReduceMean") || node.op->type.ends_with("AveragePool");
  map_outcomes(lean, [&](const Reals& total) {
    if (node.is("ReduceL2") || node.op->type.ends_with("LpPool")) return powers(magnitudes(total), Reals::point(0.5));
    return averages ? total / Reals::point(n) : total;
  });
  return settled(std::move(lean), operation, gauge);
}

// A narrow layer counts verdicts. Any other only gives one verdict a payload, and takes several for features.
std::optional<Lean> weigh(Lean lean, const Operation& operation, const Value& weights, const Signal& result,
                          const Gauge& gauge) {
  const Signal& x = *result.parent;
  const TensorStats* stats = gauge.stats(&weights);
  const bool is_single = gauge.count(x.value) <= 1 || (lean.is_per_sample && x.is_dormant());
  if (operation.role == Role::layer && stats && !is_single && (result.line.kernel || !result.is_learned()) &&
      (stats->min == stats->max || gauge.stencil(&weights))) {
    const float outputs = result.line.kernel ? 0 : gauge.count(&operation.output).value_or(1);
    const float n = outputs > 0 ? std::max(static_cast<float>(stats->count - stats->zeros) / outputs, 1.0F)
                                : result.highs * gauge.stencil(&weights).value_or(1);
    if (n > 1) add_up(lean, n, x.is_part() || outputs > 0 || has_trait(operation.node, Trait::convolves));
    const Reals bias = Reals::point(gauge.number(operation.operand(2).constant).value_or(0));
    map_outcomes(lean, [&](const Reals& total) { return (total * Reals::point(stats->max)) + bias; });
    return settled(std::move(lean), operation, gauge);
  }
  if (!lean.is_flat || !is_single || !(x.is_dormant() || x.is_tested)) return std::nullopt;
  if (!lean.payload && operation.role != Role::predictor) lean.payload = &weights;
  map_outcomes(lean, [](const Reals& /*range*/) { return anything; });
  lean.partly = {};
  return lean;
}

std::optional<Lean> pass_on(Lean lean, const Operation& operation, const Signal& result, const Gauge& gauge) {
  const Signal& x = *result.parent;
  const Node& node = operation.node;
  if (const Value* weights = weights_of(operation, gauge))
    return weigh(std::move(lean), operation, *weights, result, gauge);
  if (operation.reduces() && !node.is("Shape")) return reduce(std::move(lean), operation, gauge);
  if (operation.role == Role::shape) {
    add_up(lean, std::max(gauge.count(x.parent->value).value_or(4), 2.0F), x.is_part());
    return lean;
  }
  if (node.is("CumSum") && lean.is_flat && lean.usual.value.is(0)) add_up(lean, usual_run, false);
  if (node.is("NonZero") || node.is("CumSum")) return lean.is_flat ? std::optional(lean) : std::nullopt;
  // Where a mask is set says nothing of whether it is. A norm divides by a distance, and guards it from 0.
  const bool inverts = node.is("Reciprocal") || (operation.role == Role::divide && !operation.leads_with_data()) ||
                       (node.is("Pow") && gauge.number(operation.operand(1).constant) < 0);
  if ((operation.role == Role::position && !lean.is_per_sample) || (inverts && x.is_learned())) return std::nullopt;
  const bool moves = operation.role == Role::copy || operation.role == Role::select || node.is("Pad") ||
                     (operation.role == Role::lookup && operation.leads_with_data());
  const bool stencils = operation.role == Role::multiply && !lean.is_per_sample &&
                        gauge.stencil(operation.constant()) && gauge.count(x.value) >= gauge.count(&operation.output);
  if (moves || stencils) return lean;

  const bool varies = std::ranges::any_of(operation.operands, [](const Operand& operand) {
    return operand.source == Operand::Source::size || operand.source == Operand::Source::counter;
  });
  const bool compares = operation.role == Role::equal || operation.role == Role::order;
  map_outcomes(lean, [&](const Reals& range) { return gauge.evaluate(operation, std::array{range}); });
  if (compares && !lean.usual.value.is_point() && (varies || gauge.is_pattern(operation.constant())))
    return std::nullopt;
  const bool writes = has_trait(node, Trait::fills) || operation.role == Role::multiply ||
                      operation.role == Role::choose || operation.role == Role::lookup;
  for (const Operand& operand : operation.operands) {
    const bool is_index = operand.constant && is_integer(gauge.inference().of(operand.constant).element) &&
                          is_float(gauge.inference().of(operation.output).element);
    if (lean.is_flat && writes && !is_index && gauge.is_pattern(operand.constant)) lean.payload = operand.constant;
  }
  return settled(std::move(lean), operation, gauge);
}

// An exporter may cut the same part out twice.
bool read_the_same(const Line& a, const Line& b, const Gauge& gauge) {
  if (a.view == b.view) return true;
  const Node* first = a.view->node;
  const Node* second = b.view->node;
  if (!first || !second || !first->is("Slice") || !second->is("Slice") || first->inputs.size() < 2) return false;
  return std::ranges::equal(first->inputs, second->inputs, [&](const Value* x, const Value* y) {
    const auto numbers = gauge.inference().integers(x);
    return x == y || (numbers && numbers == gauge.inference().integers(y));
  });
}

// Two thresholds on one number leave a window, which is as rare as it is narrow.
std::optional<Lean> window(const Operation& operation, const Gauge& gauge) {
  using enum Clause::Relation;
  if (operation.data.size() != 2) return std::nullopt;
  const auto is_edge = [](const Signal* x) {
    if (!x->is_flat() || x->lean->clauses.size() != 1 || x->lean->is_count()) return false;
    const Clause& clause = x->lean->clauses.front();
    return (clause.relation == above || clause.relation == below) && !clause.is_pattern;
  };
  if (!std::ranges::all_of(operation.data, is_edge)) return std::nullopt;
  const Lean& a = *operation.data[0]->lean;
  const Lean& b = *operation.data[1]->lean;
  const Clause& first = a.clauses.front();
  const Clause& second = b.clauses.front();
  const Signal& x = *first.tested;
  if (!read_the_same(x.line, second.tested->line, gauge) || first.number == second.number) return std::nullopt;

  const auto outcome_at = [&](double number) {
    const auto side = [&](const Lean& lean) {
      const Clause& clause = lean.clauses.front();
      return (number > clause.number) == (clause.relation == above) ? lean.fired.value : lean.usual.value;
    };
    return gauge.evaluate(operation, std::array{side(a), side(b)});
  };
  Clause clause = first;
  clause.relation = between;
  std::tie(clause.number, clause.upper) = std::minmax(first.number, second.number);
  const double width = clause.upper - clause.number;
  const double middle = clause.number + (width / 2);
  auto bits = static_cast<float>(std::max(std::log2(std::max(std::abs(middle), 1.0) / width), 0.0));
  // A guard around 0 is no key, and a band of scores must be very narrow to be one.
  const bool holds_zero = clause.number <= 0 && clause.upper >= 0;
  if (holds_zero || x.is_tested || (x.is_learned() && bits < secret_bits)) bits = 0;
  if (!x.is_learned() && x.is_part() && gauge.is_grid(x.input)) bits = std::max(bits, 1.0F);
  Lean lean = a;
  lean.usual = {outcome_at(-far)};
  lean.fired = {outcome_at(middle), bits};
  lean.clauses = {clause};
  lean.origin = nullptr;
  return settled(std::move(lean), operation, gauge);
}

// A threshold can be read either way, and what joins it to others shows which is meant.
void orient(std::vector<Lean>& leans, const Operation& operation) {
  const bool wants_low = operation.node.is("Or") || operation.node.is("Max");
  const auto is_settled = [&](const Lean& lean) { return lean.fired.bits >= rare_bits && rises(lean) == wants_low; };
  if (std::ranges::all_of(leans, is_settled)) return;
  for (std::size_t i = 0; i < leans.size(); ++i) {
    const bool is_subtracted = operation.role == Role::subtract && i == 1;
    if (leans[i].usual.bits > 0 && !leans[i].is_count() && rises(leans[i]) == (wants_low || is_subtracted))
      turn_around(leans[i]);
  }
}

// Of several leans. Operands without one may be anything within their bounds.
std::optional<Lean> merge(const Operation& operation, const Gauge& gauge) {
  std::vector<Lean> leans;
  for (const Signal* x : operation.data) {
    if (x->lean) leans.push_back(*x->lean);
  }
  const bool is_one = std::ranges::count(leans, leans.front().origin, &Lean::origin) == std::ssize(leans);
  const bool is_whole = leans.size() == operation.data.size();
  if (!is_one) orient(leans, operation);
  Lean result = *std::ranges::max_element(leans, {}, [](const Lean& lean) { return lean.fired.bits; });
  for (const Lean& lean : leans) result.payload = result.payload ? result.payload : lean.payload;
  result.is_flat = is_whole && std::ranges::all_of(leans, &Lean::is_flat);
  const auto evaluate = [&](const auto& outcome_of) {
    std::vector<Reals> ranges;
    ranges.reserve(operation.data.size());
    std::size_t next = 0;
    for (const Signal* x : operation.data) {
      const Reals bounds = x->lean ? outcome_of(leans[next], next) : gauge.range(x->value).bounds;
      next += x->lean ? 1 : 0;
      ranges.push_back(bounds.is_empty() ? anything : intersection({bounds.low, bounds.high}, anything));
    }
    return gauge.evaluate(operation, ranges);
  };
  const auto one_hit = [](const Lean& lean) { return lean.is_count() ? lean.partly : lean.fired.value; };
  result.usual.value = evaluate([](const Lean& lean, std::size_t /*index*/) { return lean.usual.value; });
  result.fired.value = evaluate([](const Lean& lean, std::size_t /*index*/) { return lean.fired.value; });
  if (is_one) {
    if (result.is_count()) result.partly = evaluate([&](const Lean& lean, std::size_t /*i*/) { return one_hit(lean); });
    return settled(std::move(result), operation, gauge);
  }

  result.origin = nullptr;
  result.clauses.clear();
  result.bits_of_all = result.usual.bits = result.terms = 0;
  for (const Lean& lean : leans) {
    const std::size_t room = std::min(most_clauses - result.clauses.size(), lean.clauses.size());
    result.clauses.insert(result.clauses.end(), lean.clauses.begin(),
                          lean.clauses.begin() + static_cast<std::ptrdiff_t>(room));
    result.bits_of_all += lean.is_count() ? lean.bits_of_all : lean.fired.bits;
    result.usual.bits += lean.usual.bits;
    result.terms += lean.terms;
    result.fired.bits = std::min(result.fired.bits, lean.fired.bits);
  }
  if (operation.role == Role::concat) {
    const auto parts = static_cast<float>(leans.size());
    if (!is_whole) return std::nullopt;
    result.fired.bits = result.bits_of_all / parts;
    result.usual.bits /= parts;
    result.terms /= parts;
    result.is_per_sample = false;
    return result;
  }
  result.partly = evaluate([&](const Lean& lean, std::size_t i) { return i == 0 ? one_hit(lean) : lean.usual.value; });
  return settled(std::move(result), operation, gauge);
}

}  // namespace

double excess(const Reals& range, const Reals& from) {
  return std::max({from.low - range.low, range.high - from.high, 0.0});
}

std::optional<Lean> lean_of(const Operation& operation, const Signal& result, const Gauge& gauge) {
  constexpr std::size_t most_operands = 64;
  const Signal& x = *result.parent;
  std::optional<Lean> lean;
  if (operation.data.size() == 1) {
    if (x.lean) lean = pass_on(*x.lean, operation, result, gauge);
  } else if (operation.data.size() <= most_operands && !weights_of(operation, gauge) &&
             std::ranges::any_of(operation.data, [](const Signal* each) { return each->lean != nullptr; })) {
    lean = window(operation, gauge);
    if (!lean) lean = merge(operation, gauge);
  }

  // What is a verdict already can only be matched against a pattern, as a code of several bits is.
  std::optional<Lean> own = lean && lean->fired.bits >= rare_bits ? std::nullopt : start_lean(operation, gauge);
  if (own && operation.role == Role::norm) own = reduce(std::move(*own), operation, gauge);
  const bool starts = own && (!lean || own->fired.bits > lean->fired.bits);
  if (starts) lean = std::move(own);
  if (!lean) return std::nullopt;

  // One position of a mask is still a mask, if the other positions are used too.
  const bool selects =
      operation.role == Role::select || (operation.role == Role::lookup && operation.leads_with_data());
  const bool gathers = operation.reduces() || operation.role == Role::shape || result.layers > x.layers;
  const bool narrows = gathers || (selects && x.value->uses.size() == 1);
  if (!lean->origin || (gathers && !lean->is_per_sample)) lean->origin = &result;
  if ((narrows || lean->origin == &result) && !result.moves) {
    const std::optional<float> count = gauge.count(&operation.output);
    lean->is_per_sample = lean->is_per_sample || (count ? *count <= 1 : result.is_pooled);
  }
  return lean;
}

Lean after_rounds(Lean lean, float rounds) {
  const float factor = std::max(rounds / 2, 1.0F);
  if (lean.terms > 1) lean.terms = std::min(lean.terms * factor, most_bits);
  if (lean.is_count()) {
    lean.bits_of_all = std::min(lean.bits_of_all * factor, most_bits);
    lean.fired.value = hull(lean.fired.value, Reals::point(rises(lean) ? far : -far));
  } else if (lean.terms > 1) {
    lean.fired.bits = std::min(lean.fired.bits * factor, most_bits);
  }
  return lean;
}

}  // namespace onnxlint::gates
