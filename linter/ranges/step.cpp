#include "linter/ranges/step.h"

#include "linter/ops/traits.h"

namespace onnxlint {
namespace {

// The rounding error of a long sum stays far below its worst case, which would soon be the sum itself.
constexpr double worst_summing_error = 0.01;
// Stands in for a free length where a sum is judged.
constexpr double ordinary_length = 512;

// Whether both can be at their ends in the same element.
bool are_independent(const Reached& a, const Reached& b) {
  return a && b && (a.sources & b.sources) == 0 && (a.is_even || b.is_even);
}

// A factor that is there to shut positions out. A smaller positive one may scale tiny values up.
bool is_mask_fill(const ValueRange& factor) {
  return factor.is_number() && (factor.reach.is_mask || factor.bounds.low >= 1e9);
}

Typical joint_causes(const Typical& a, const Typical& b, double size) {
  return {.size = size < 1e30 ? static_cast<float>(size) : 0,
          .layers = std::max(a.layers, b.layers),
          .is_guess = a.is_guess || b.is_guess};
}

double summing_error(const Reals& count, ElementType type) {
  return std::min(worst_summing_error, (count.high + 1) * epsilon_of(type));
}

bool may_overflow_while_summing(const Reals& total, ElementType type) {
  return is_float(type) && total.magnitude() > std::max(largest_finite(type), largest_finite(ElementType::float32));
}

// A partial sum may overflow to either side.
Reals with_overflow(Reals result, const Reals& terms) {
  if (terms.low < 0) result.low = -infinity;
  if (terms.high > 0) result.high = infinity;
  result.has_nan = result.has_nan || (terms.low < 0 && terms.high > 0);
  return result;
}

}  // namespace

Shape RangeStep::shape(const Value* value) const {
  const Facts& facts = inference_.of(value);
  return facts.is_tensor() && !facts.is_assumed ? facts.shape : std::nullopt;
}

Reals RangeStep::length(std::size_t index, std::int64_t axis) const {
  const Shape dims = shape_in(index);
  if (dims && axis < 0) axis += std::ssize(*dims);
  return sizes_of(dims && axis >= 0 && axis < std::ssize(*dims) ? (*dims)[axis] : Expr());
}

double RangeStep::real(std::string_view name, double otherwise) const {
  const Attribute* attribute = node_.attribute(name);
  return attribute && attribute->real() ? *attribute->real() : otherwise;
}

Reals sizes_of(const Expr& size) {
  if (const std::optional<std::int64_t> number = size.number()) return Reals::point(static_cast<double>(*number));
  return {size.is_explicit() && is_at_most(1, size) ? 1.0 : 0.0, longest_axis};
}

const Value* uncast(const Value* value, const Inference& inference) {
  constexpr int longest_chain = 4;
  for (int steps = 0; steps < longest_chain && value && value->producer; ++steps) {
    const Node& node = *value->producer;
    const ElementType from = inference.of(node.input(0)).element;
    const ElementType to = inference.of(value).element;
    const bool widens =
        is_known(to) &&
        (from == to || (is_float(from) && is_float(to) && bits_of(to) >= 32 && bits_of(to) > bits_of(from)));
    if (!has_trait(node, Trait::copies) && !(has_trait(node, Trait::casts) && widens)) break;
    value = node.input(0);
  }
  return value;
}

bool are_equal(const Value* a, const Value* b, const Inference& inference) {
  a = uncast(a, inference);
  b = uncast(b, inference);
  if (!a || !b) return false;
  if (a == b) return true;
  // Exporters compute `x - mean` once for the variance, and again for the result.
  return a->producer && b->producer && a->producer->is("Sub") && b->producer->is("Sub") &&
         std::ranges::equal(a->producer->inputs, b->producer->inputs);
}

ValueRange sum_of(const ValueRange& a, const ValueRange& b) {
  ValueRange result = through(a, b, std::plus());
  const bool has_constant = a.is_constant || b.is_constant;
  const bool has_one_mask = a.reach.is_mask != b.reach.is_mask;
  if ((a.reach.is_mask && b.reach.is_mask) || (has_constant && are_independent(a.reach, b.reach))) {
    result.reach = joint_causes(a.reach, b.reach);
    result.reach.span = a.reach.span + b.reach.span;
  } else if (has_one_mask) {
    result.reach = a.reach.is_mask ? a.reach : b.reach;  // Beside it, the scores do not count.
  } else if (are_independent(a.reach, b.reach) && a.reach.span.low == 0 && b.reach.span.contains(0)) {
    // Values that both vary, such as the corners of a box, are seldom at opposite ends. But one may be 0.
    result.reach = joint_causes(a.reach, b.reach);
    result.reach.span = a.reach.span;
  }
  const auto is_estimated = [](const ValueRange& term) { return term.typical.size > 0 || term.bounds.is(0); };
  const bool cancels =
      !has_constant && ((a.bounds.low >= 0 && b.bounds.high <= 0) || (a.bounds.high <= 0 && b.bounds.low >= 0));
  if (is_estimated(a) && is_estimated(b) && !cancels) {
    // A constant as large as the data may be there to centre it.
    const bool follows_b = a.is_constant || (!b.is_constant && b.typical.size > a.typical.size);
    result.typical = (follows_b ? b : a).typical;
    if (!has_constant) result.typical.size = std::hypot(a.typical.size, b.typical.size);
  }
  const auto both = [&](bool Nature::* flag) {
    return (a.nature.*flag || b.nature.*flag) && (a.nature.*flag || a.is_constant) && (b.nature.*flag || b.is_constant);
  };
  result.nature.is_whole = a.nature.is_whole && b.nature.is_whole;
  result.nature.is_fraction = both(&Nature::is_fraction);
  result.nature.is_probability = both(&Nature::is_probability);
  result.nature.is_position = result.nature.is_whole && a.nature.is_position != b.nature.is_position;
  result.nature.grows = a.nature.grows || b.nature.grows;
  const auto outweighs = [](const ValueRange& x, const ValueRange& offset) {
    return x.nature.is_signed && offset.is_constant && offset.bounds.low <= x.typical.size / 2;
  };
  // `Elu(x) + 1` is below 0 only by the slack of its bounds.
  result.nature.is_signed = (outweighs(a, b) || outweighs(b, a)) && result.bounds.low < -0.1;
  return result;
}

ValueRange product_of(const ValueRange& a, const ValueRange& b) {
  ValueRange result = through(a, b, std::multiplies());
  if (are_independent(a.reach, b.reach)) {
    result.reach = joint_causes(a.reach, b.reach);
    result.reach.span = a.reach.span * b.reach.span;
  } else if (is_mask_fill(a) != is_mask_fill(b)) {
    const ValueRange& fill = is_mask_fill(a) ? a : b;
    const ValueRange& flags = is_mask_fill(a) ? b : a;
    if (flags.bounds.contains(1) && !flags.reach && flags.typical.layers == 0) {
      result.reach = fill.reach;
      result.reach.span = hull(fill.reach.span, Reals::point(0));
      result.reach.is_mask = true;
    }
  }
  if (result.reach.span.magnitude() < 1e3) result.reach.is_mask = false;
  result.typical = joint_causes(a.typical, b.typical, double{a.typical.size} * b.typical.size);
  result.nature.is_whole = a.nature.is_whole && b.nature.is_whole;
  if (a.is_constant != b.is_constant) {
    const Nature& scaled = (a.is_constant ? b : a).nature;
    result.nature.is_fraction = scaled.is_fraction;
    result.nature.is_probability = scaled.is_probability;
    result.nature.grows = scaled.grows;
    result.nature.is_signed = scaled.is_signed && (a.is_constant ? a : b).bounds.high > 0;
  }
  return result;
}

ValueRange total_of(const ValueRange& terms, const Reals& count, ElementType type) {
  ValueRange result = through(terms, [&](const Reals& x) { return x * count; });
  result.bounds = loosened(result.bounds, summing_error(count, type));
  if (may_overflow_while_summing(result.bounds, type)) result.bounds = with_overflow(result.bounds, terms.bounds);
  const double usual_count = count.is_point() ? count.low : std::min(count.high, ordinary_length);
  result.reach = {};
  if (terms.reach && terms.reach.is_even && terms.reach.span.low >= 0 && terms.reach.grounds != Grounds::measured) {
    // A white image is ordinary, but a layer whose units all saturate is not.
    const double share = terms.reach.grounds == Grounds::saturation ? 0.25 : 1;
    result.reach = terms.reach;
    result.reach.span = terms.reach.span * Reals::point(usual_count);
    result.reach.span.high = std::max(result.reach.span.low, result.reach.span.high * share);
  }
  if (count.is_point()) {
    const double growth = terms.bounds.low >= 0 ? count.low : std::sqrt(count.low);
    result.typical = joint_causes(terms.typical, {}, terms.typical.size * growth);
  }
  result.nature = {.is_whole = terms.nature.is_whole, .is_derived = true};
  return result;
}

ValueRange mean_of(const ValueRange& terms, const Reals& count, ElementType type) {
  ValueRange result = part_of(terms, nullptr);
  result.bounds = loosened(terms.bounds, summing_error(count, type));
  if (may_overflow_while_summing(terms.bounds * count, type))
    result.bounds = with_overflow(result.bounds, terms.bounds);
  if (count.contains(0) || (is_integer(type) && terms.bounds.magnitude() * count.high > largest_finite(type))) {
    result.bounds = hull(result.bounds, is_integer(type) ? values_of(type) : Reals{0, 0, true});
  }
  result.reach = terms.reach.is_even && terms.reach.grounds == Grounds::stated ? terms.reach : Reached();
  if (terms.bounds.low < 0) result.typical = {};
  result.nature = {.is_probability = terms.nature.is_probability, .is_derived = true};
  return result;
}

ValueRange part_of(const ValueRange& whole, const Value* result) {
  ValueRange part = whole;
  part.kinship = {};
  part.nature.is_signed = false;  // It may be the one channel that training has made positive.
  if (!whole.reach.is_even && !whole.reach.is_mask) {
    part.reach = {};
  } else if (whole.reach.sources != 0) {
    part.reach.sources = source_bit(result);
  }
  return part;
}

void saturate(ValueRange& range, const Reals& span, const Value* result) {
  range.reach = {
      .span = span, .origin = result, .sources = source_bit(result), .grounds = Grounds::saturation, .is_even = true};
}

}  // namespace onnxlint
