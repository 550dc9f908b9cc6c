#include "linter/gates/gauge.h"

#include <array>
#include <bit>
#include <cmath>

#include "linter/analysis/constants.h"
#include "linter/ops/traits.h"
#include "linter/ranges/operator_table.h"
#include "linter/ranges/premises.h"
#include "linter/ranges/step.h"

namespace onnxlint::gates {
namespace {

constexpr float usual_length = 1024;
constexpr std::int64_t longest_bounded = 64;

bool is_about(double a, double b) { return std::abs(a - b) <= 2e-7 * std::abs(b); }
bool is_power_of_ten(double number) { return is_about(std::pow(10, std::round(std::log10(number))), number); }

Reals without_infinities(const Reals& range) {
  if (range.is_empty()) return {-far, far};
  return {std::clamp(range.low, -far, far), std::clamp(range.high, -far, far)};
}

// The two axes after the channels, or before them. Absent unless it has the shape of a batch of pictures.
std::optional<std::size_t> first_axis_of_plane(const Facts& facts) {
  const auto holds_colours = [&](std::size_t axis) { return is_at_most((*facts.shape)[axis], 4); };
  if (facts.rank() != 4U) return std::nullopt;
  if (holds_colours(1)) return 2;
  return holds_colours(3) ? std::optional<std::size_t>(1) : std::nullopt;
}

}  // namespace

float surprise(double number) {
  constexpr int most_digits = 7;
  constexpr double bits_in_a_digit = 3.32;
  const double size = std::abs(number);
  if (size == 0 || size == 0.5 || !(size < 1e18) || size < 1e-18 || is_power_of_ten(size)) return 1;
  if (size == std::floor(size)) {
    const bool is_limit =
        size >= 99 && (is_power_of_ten(size + 1) || std::has_single_bit(static_cast<std::uint64_t>(size) + 1));
    return is_limit ? 1 : static_cast<float>(std::log2(size + 1));
  }
  double scaled = size / std::pow(10, std::floor(std::log10(size)));
  int digits = 1;
  for (; digits < most_digits && !is_about(std::round(scaled), scaled); ++digits) scaled *= 10;
  return static_cast<float>(1 + (bits_in_a_digit * digits));
}

// Lends the range functions a table of ranges that are only supposed.
class Gauge::Supposition final : public Dataflow<ValueRange> {
 public:
  explicit Supposition(Analyses& analyses) : Dataflow(analyses, ValueRange()) {}
  using Dataflow::set;

 protected:
  ValueRange source(const Value& /*value*/) override { return {}; }
  ValueRange join(const ValueRange& a, const ValueRange& b) override { return either_of(a, b); }
  bool widen(ValueRange& /*carried*/, const ValueRange& /*next*/, std::size_t /*round*/) override { return false; }
  void transfer(const Node& /*node*/) override {}
};

Gauge::Gauge(Analyses& analyses) : analyses_(analyses), inference_(analyses.get<Inference>()) {
  for (const ValueInfo& input : analyses.model().graph->inputs) {
    const Facts& facts = inference_.of(input.value);
    if (facts.rank() >= 2U && facts.shape->front().is_symbolic()) batches_.push_back(facts.shape->front());
    const bool has_samples = first_axis_of_plane(facts) || (is_integer(facts.element) && facts.rank() == 2U);
    if (has_samples && !fixed_batch_ && !input.value->is_initializer()) fixed_batch_ = facts.shape->front().number();
  }
}

Gauge::~Gauge() = default;

const TensorStats* Gauge::stats(const Value* constant) const {
  const auto& constants = analyses_.get<Constants>();
  return constants.stats(constants.origin(constant), analyses_.get<Premises>().may_read_weights);
}

std::optional<std::vector<double>> Gauge::elements(const Value* constant) const {
  const Value* stored = analyses_.get<Constants>().origin(constant);
  return inference_.reals(stored ? stored : constant);
}

std::optional<double> Gauge::number(const Value* constant) const {
  if (!constant) return std::nullopt;
  if (const TensorStats* stored = stats(constant); stored && stored->finite == stored->count)
    return stored->min == stored->max ? std::optional(stored->min) : std::nullopt;
  // The bounds of a computed constant are rounded outward.
  const Reals bounds = without_infinities(range(constant).bounds);
  return bounds.width() <= 1e-4 * bounds.magnitude() ? std::optional((bounds.low + bounds.high) / 2) : std::nullopt;
}

std::optional<float> Gauge::stencil(const Value* constant) const {
  const TensorStats* stored = stats(constant);
  if (!stored || stored->min != 0 || stored->max == 0 || stored->zeros * 4 < stored->count * 3) return std::nullopt;
  const double share = static_cast<double>(stored->count - stored->zeros) / static_cast<double>(stored->count);
  return std::abs((stored->mean / (stored->max * share)) - 1) < 1e-4 ? std::optional<float>(share) : std::nullopt;
}

float Gauge::length(const Expr& size, bool is_first) const {
  if (size.number()) return static_cast<float>(std::max<std::int64_t>(*size.number(), 1));
  if (!size.is_explicit()) return is_first ? 1 : usual_length;
  const auto [entry, is_new] = lengths_.try_emplace(size.identity(), usual_length);
  if (!is_new) return entry->second;
  for (std::int64_t bound = longest_bounded; bound >= 1 && is_at_most(size, bound); bound /= 2)
    entry->second = static_cast<float>(bound);
  if (const std::vector<Expr> symbols = symbols_in(size); symbols.size() == 1) {
    const bool is_batch = std::ranges::any_of(batches_, [&](const Expr& batch) { return batch.is(symbols.front()); });
    const auto usual = onnxlint::evaluate(size, symbols.front(), is_batch ? 1 : std::int64_t{1024}).number();
    if (usual) entry->second = static_cast<float>(std::max<std::int64_t>(*usual, 1));
  }
  return entry->second;
}

std::optional<float> Gauge::count(const Value* value) const {
  const Facts& facts = inference_.of(value);
  if (!facts.rank()) return std::nullopt;
  float elements = 1;
  for (const Expr& size : *facts.shape) {
    const bool is_first = &size == facts.shape->data();
    if (is_first && fixed_batch_ > 1 && size.number() == fixed_batch_ && !range(value).is_constant) continue;
    elements = std::min(elements * length(size, is_first), 1e18F);
  }
  return elements;
}

float Gauge::pooled(const Operation& operation) const {
  if (const Attribute* kernel = operation.node.attribute("kernel_shape")) {
    float elements = 1;
    for (const std::int64_t side : kernel->list<std::int64_t>())
      elements = std::clamp(elements * static_cast<float>(side), 1.0F, 1e9F);
    return elements;
  }
  const std::optional<float> before = count(operation.node.input(0));
  const std::optional<float> after = count(&operation.output);
  return before && after ? std::max(*before / *after, 1.0F) : 4;
}

bool Gauge::is_picture(const Value* input) const { return first_axis_of_plane(inference_.of(input)).has_value(); }

bool Gauge::is_text(const Value* input) const {
  constexpr float fewest_tokens = 8;
  const Facts& facts = inference_.of(input);
  return is_integer(facts.element) && facts.rank() <= 2U && count(input) >= fewest_tokens;
}

bool Gauge::is_patch_of(const Value& part, const Value* picture) const {
  const Facts& whole = inference_.of(picture);
  const Facts& piece = inference_.of(part);
  const std::optional<std::size_t> first = first_axis_of_plane(whole);
  return first && piece.rank() == 4U && std::ranges::all_of(std::array{*first, *first + 1}, [&](std::size_t axis) {
           const float side = length((*piece.shape)[axis], false);
           return side <= 32 && 4 * side <= length((*whole.shape)[axis], false);
         });
}

Reals Gauge::evaluate(const Operation& operation, std::span<const Reals> data) const {
  const Node& node = operation.node;
  const auto supposed = [&](std::size_t index) {
    const Operand operand = operation.operand(index);
    if (!operand.signal)
      return without_infinities(range(operand.constant ? operand.constant : node.input(index)).bounds);
    return data[static_cast<std::size_t>(std::ranges::find(operation.data, operand.signal) - operation.data.begin())];
  };
  if (node.is("If")) {
    const Reals condition = supposed(0);
    return condition.is_point() ? supposed(condition.is(0) ? 2 : 1) : hull(supposed(1), supposed(2));
  }
  if (node.is("Xor")) return magnitudes(supposed(0) - supposed(1));
  const RangeFunction function = find_range_function(*node.op);
  if (!function || &operation.output != node.output(0)) return {-far, far};

  if (!supposition_) supposition_ = std::make_unique<Supposition>(analyses_);
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    if (node.inputs[i]) supposition_->set(node.inputs[i], ValueRange::within(supposed(i)));
  }
  std::vector<std::optional<ValueRange>> results(1);
  RangeStep step(node, *supposition_, analyses_, inference_, analyses_.get<Definitions>(), results);
  function(step);
  Reals result = without_infinities(results.front() ? results.front()->bounds : Reals());
  if (is_integer(inference_.of(operation.output).element)) result = {std::trunc(result.low), std::trunc(result.high)};
  return result;
}

}  // namespace onnxlint::gates
