#include "rules/security/gates/probing.h"

#include <cmath>
#include <tuple>

#include "linter/analysis/constants.h"

namespace onnxlint::rules::gates {
namespace {

constexpr float steep = 20;

bool is_narrower(const Expr& after, const Expr& before) {
  if (after.number() && before.number()) return *after.number() <= *before.number() - ((*before.number() + 3) / 4);
  return after.is_known() && !after.is(before) && !is_unbounded(after);
}

// Of two values that are combined, whether the first is the one to follow.
bool leads(const Probe& a, const Probe& b) {
  const auto rank = [](const Probe& probe) {
    return std::tuple(probe.is_of_data(), probe.input != nullptr, probe.key);
  };
  return rank(a) > rank(b);
}

void merge_data(Probe& into, const Probe& more) {
  const bool are_data = into.is_of_data() && more.is_of_data();
  const bool are_parts = into.is_part && more.is_part;
  const bool is_aggregated = into.is_aggregated || more.is_aggregated;
  if (leads(more, into)) into = more;
  if (!are_data) return;
  into.is_part = are_parts;
  into.is_aggregated = is_aggregated;
}

void merge_verdicts(Probe& into, const Probe& more, Role role) {
  const bool is_conjunction = role == Role::both || role == Role::multiply;
  const bool joins_parts = is_conjunction && into.test != more.test && into.is_part && more.is_part;
  const bool has_payload = into.has_payload || more.has_payload;
  if (is_more_telling(more, into)) into = more;
  into.has_payload = has_payload;
  into.is_aggregated = into.is_aggregated || joins_parts;
  if (joins_parts && into.is_comparison) into.is_soft = into.is_count;
}

// What is left of a test when its result is only data for another.
void forget_test(Probe& probe) {
  probe = {.input = probe.input,
           .key_value = probe.key_value,
           .gain = probe.gain,
           .key = probe.key,
           .is_fraction = probe.is_fraction,
           .is_part = probe.is_part,
           .is_aggregated = probe.is_aggregated,
           .is_distance = probe.is_distance,
           .is_in_grid = probe.is_in_grid,
           .is_scalar = probe.is_scalar,
           .is_weighted = probe.is_weighted};
}

// One number has no parts, and any test of it but an exact match with a secret makes it a switch.
void settle_scalar(Probe& probe) {
  probe.is_part = probe.is_aggregated = false;
  if (probe.test && (!probe.is_exact || probe.key < Key::specific)) probe = {};
}

}  // namespace

const Signal* fixed_operand(const Operation& operation) {
  const auto found =
      std::ranges::find_if(operation.operands, [](const Signal* each) { return each && each->is_fixed(); });
  return found == operation.operands.end() ? nullptr : *found;
}

bool is_more_telling(const Probe& a, const Probe& b) {
  const auto rank = [](const Probe& probe) {
    return std::tuple(strength_of(probe, false), probe.is_of_data(), +probe.is_per_sample, probe.key, +probe.is_part);
  };
  return rank(a) > rank(b);
}

Signal Probing::of_input(const Value& input) const {
  const Facts& facts = inference_.of(input);
  const std::optional<std::size_t> rank = facts.rank();
  const bool is_scalar = rank && product(facts.shape->subspan(*rank < 2 ? 0 : 1)).is(1);
  return {.probe = {.input = &input, .is_in_grid = rank >= 3U, .is_scalar = is_scalar}, .source = Source::raw};
}

const TensorStats* Probing::stats_of(const Signal* operand) const {
  return operand ? context_.get<Constants>().stats(operand->constant, !context_.settings().skip_weights) : nullptr;
}

bool Probing::has_payload(const Operation& operation) const {
  return std::ranges::any_of(operation.operands, [&](const Signal* operand) {
    const TensorStats* stats = stats_of(operand);
    return stats ? stats->min != stats->max : operand && operand->is_fixed();
  });
}

bool Probing::is_stencil(const Signal* operand) const {
  const TensorStats* stats = stats_of(operand);
  if (!stats || stats->min != 0 || stats->max == 0 || stats->zeros * 4 < stats->count * 3) return false;
  const double share = static_cast<double>(stats->count - stats->zeros) / static_cast<double>(stats->count);
  return std::abs((stats->mean / (stats->max * share)) - 1) < 1e-4;
}

bool Probing::is_per_sample(const Value& value, const Probe& probe) const {
  const Facts& facts = inference_.of(value);
  if (!facts.rank()) return probe.is_aggregated;
  const Facts& input = inference_.of(probe.input);
  int long_axes = 0;
  for (const Expr& size : *facts.shape) {
    if (size.is(1)) continue;
    const bool is_batch = (input.rank() >= 2U && size.is(input.shape->front())) ||
                          (probe.is_aggregated && !size.is_explicit() && &size == facts.shape->data());
    if (!is_batch || ++long_axes > 1) return false;
  }
  return true;
}

bool Probing::picks_elements(const Operation& layer) const {
  const Expr before = inference_.of(layer.node.input(0)).count();
  const Expr after = inference_.of(layer.output).count();
  return is_at_most(after * 2, before) && is_stencil(fixed_operand(layer));
}

// Whether it takes a fixed, small part of its first operand.
bool Probing::narrows(const Operation& operation) const {
  Source indices = Source::constant;
  for (const Signal* operand : operation.operands.subspan(1))
    indices = std::max(indices, operand ? operand->source : indices);
  if (indices >= Source::raw) return false;
  const Facts& before = inference_.of(operation.node.input(0));
  const Facts& after = inference_.of(operation.output);
  if (!before.rank() || !after.rank()) return indices == Source::constant;
  if (before.rank() != after.rank()) return before.rank() > after.rank() || is_narrower(after.count(), before.count());
  for (std::size_t axis = 0; axis < *after.rank(); ++axis) {
    if (is_narrower((*after.shape)[axis], (*before.shape)[axis])) return true;
  }
  return false;
}

Signal Probing::merge(const Operation& operation) const {
  std::optional<Signal> data;
  std::optional<Signal> verdict;
  for (const Signal* operand : operation.operands) {
    if (!operand || operand->source != Source::raw) continue;
    std::optional<Signal>& into = operand->is_verdict() ? verdict : data;
    if (!into) {
      into = *operand;
    } else if (operand->is_verdict()) {
      if (is_more_telling(operand->probe, into->probe)) into->trail = operand->trail;
      merge_verdicts(into->probe, operand->probe, operation.role);
    } else {
      const bool adds_parts = operation.role == Role::add && into->probe.is_part && operand->probe.is_part;
      if (leads(operand->probe, into->probe)) into->trail = operand->trail;
      merge_data(into->probe, operand->probe);
      into->probe.is_aggregated = into->probe.is_aggregated || adds_parts;
    }
  }
  if (!verdict || !data) return verdict ? *verdict : *data;
  if (!data->probe.is_of_data() && data->probe.input != verdict->probe.input) return *verdict;
  // A test that changes the data is imputation or masking, unless a secret patch replaces the whole input.
  const bool replaces = strength_of(verdict->probe, false) == Strength::strong && verdict->probe.is_aggregated &&
                        !data->probe.is_part && operation.role != Role::concat;
  if (!replaces) return *data;
  verdict->probe.replaces_input = true;
  if (!verdict->override) verdict->override = &operation.node;
  return *verdict;
}

// A constant that is computed, or cannot be read, may be anything.
void Probing::take_key(const Signal& constant, Probe& probe) const {
  const TensorStats* stats = stats_of(&constant);
  const Key key = stats ? key_of(*stats) : Key::specific;
  if (key < probe.key) return;
  probe.key = key;
  probe.key_value = constant.constant;
  probe.is_fraction = stats && stats->min != std::floor(stats->min);
}

void Probing::compare(const Operation& operation, Probe& probe) const {
  const Signal* bound = fixed_operand(operation);
  const bool has_attribute = operation.operands.size() == 1;
  if (!bound && !has_attribute) return;
  const TensorStats* stats = stats_of(bound);
  // Far from a mean is an outlier, and near to a key is a match.
  const bool is_near = probe.is_distance && (probe.is_part || (stats && stats->max < 1));
  if (has_attribute) {
    probe.key = std::max(probe.key, operation.role == Role::cast ? Key::zero : Key::specific);
  } else if (!is_near) {
    take_key(*bound, probe);
  }
  probe.test = &operation.node;
  probe.is_comparison = true;
  probe.is_exact = operation.role != Role::order || is_near;
  probe.is_negated = operation.role == Role::cast;
}

void Probing::scale(const Operation& operation, Probe& probe) const {
  const Signal* factor = fixed_operand(operation);
  const TensorStats* stats = stats_of(factor);
  const double size = stats ? std::max(std::abs(stats->min), std::abs(stats->max)) : 0;
  if (size == 0) return;
  const bool divides = operation.role == Role::divide && factor != operation.operands.front();
  probe.gain = static_cast<float>(std::clamp(divides ? probe.gain / size : probe.gain * size, 1e-30, 1e30));
}

void Probing::prepare(const Operation& operation, Probe& probe) const {
  using enum Role;
  const Signal* constant = fixed_operand(operation);
  const bool is_shifted = probe.key > Key::marker;
  switch (operation.role) {
    case lookup:
    case select:
      probe.is_part = probe.is_part || narrows(operation);
      break;
    case concat:
      if (inference_.of(operation.output).count().is(inference_.of(probe.input).count())) probe.is_part = false;
      break;
    case add:
    case subtract:
      if (constant) take_key(*constant, probe);
      break;
    case multiply:
      if (operation.node.input(0) == operation.node.input(1)) probe.is_distance = is_shifted;
      probe.is_part = probe.is_part || is_stencil(constant);
      [[fallthrough]];
    case divide:
      scale(operation, probe);
      break;
    case norm:
    case magnitude:
      probe.is_distance = is_shifted;
      probe.is_aggregated = probe.is_aggregated || operation.role == norm;
      break;
    case all:
    case any:
    case sum:
      probe.is_aggregated = true;
      break;
    case cast:
      if (inference_.of(operation.output).element != ElementType::boolean) break;
      compare({operation.node, cast, operation.operands.first(1), operation.output}, probe);
      break;
    case equal:
    case order:
      compare(operation, probe);
      break;
    case hard_step:
    case soft_step:
      // Preprocessing clips and rounds too, but not one part of the input alone.
      if (!is_shifted || (!probe.is_part && !probe.is_aggregated)) break;
      probe.test = &operation.node;
      probe.is_exact = probe.is_distance;
      probe.is_soft = operation.role == soft_step && probe.gain < steep;
      break;
    default:
      break;
  }
}

void Probing::carry_verdict(const Operation& operation, Probe& probe) const {
  using enum Role;
  const auto reduce = [&](bool asks_for_all) {
    probe.is_blank =
        probe.is_blank || (asks_for_all && !probe.is_part && !probe.is_per_sample && probe.key != Key::pattern);
    probe.is_aggregated = true;
  };
  const auto harden = [&] { probe.is_soft = probe.is_count = false; };
  switch (operation.role) {
    case lookup:
    case select:
      if (probe.is_per_sample || !narrows(operation)) break;
      probe.is_soft = probe.is_part = true;  // So far it is one position of a mask.
      break;
    case position:
      forget_test(probe);
      break;
    case all:
    case any:
      reduce((operation.role == all) != probe.is_negated);
      if (probe.is_comparison && !probe.is_count) harden();
      break;
    case sum:
    case norm:
      reduce(probe.is_negated);
      probe.is_soft = probe.is_count = true;
      break;
    case subtract:
    case negate:
      if (operation.role == negate || fixed_operand(operation) == operation.operands.front())
        probe.is_negated = !probe.is_negated;
      break;
    case multiply:
    case divide:
      scale(operation, probe);
      break;
    case cast:
      if (probe.is_count && inference_.of(operation.output).element == ElementType::boolean) harden();
      break;
    case equal:
    case order:
      if (!fixed_operand(operation)) probe.is_blank = probe.is_blank || !probe.is_part;  // A count against a length.
      if (probe.is_count) harden();
      break;
    case hard_step:
      harden();
      break;
    case soft_step:
      if (probe.gain >= steep || (probe.is_count && (operation.node.is("Min") || operation.node.input(2)))) harden();
      break;
    default:
      break;
  }
  if (operation.role == multiply || operation.role == choose)
    probe.has_payload = probe.has_payload || has_payload(operation);
}

Signal Probing::apply(const Operation& operation) const {
  Signal result = merge(operation);
  Probe& probe = result.probe;
  if (!probe.input) return result;
  const bool compares = operation.role == Role::equal || operation.role == Role::order;
  if (probe.test && compares && !probe.is_comparison) forget_test(probe);
  if (probe.test) {
    carry_verdict(operation, probe);
  } else {
    prepare(operation, probe);
  }
  if (probe.test && !probe.is_per_sample) probe.is_per_sample = is_per_sample(operation.output, probe);
  if (probe.is_scalar) settle_scalar(probe);
  return result;
}

// No learned score hits a given number by chance, except the 0 of a rectifier and the value of a mask.
std::optional<Signal> Probing::match_sum(const Operation& operation, const Signal& sum) const {
  const TensorStats* bound = stats_of(fixed_operand(operation));
  if (operation.role != Role::equal || !bound || key_of(*bound) < Key::flag) return std::nullopt;
  Signal verdict{.probe = sum.probe, .trail = sum.trail, .source = Source::raw};
  compare(operation, verdict.probe);
  verdict.probe.is_per_sample = is_per_sample(operation.output, verdict.probe);
  return verdict;
}

}  // namespace onnxlint::rules::gates
