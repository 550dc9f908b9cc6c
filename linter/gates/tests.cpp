#include "linter/gates/tests.h"

#include <array>
#include <cmath>

#include "linter/ops/traits.h"

namespace onnxlint::gates {
namespace {

using Relation = Clause::Relation;

constexpr float bits_in_a_pattern = 4;  // For each of its elements.
constexpr float bits_of_an_exact_score = 12;
constexpr double steep = 20;
constexpr double saturated = 8;

// One operand under test.
class Trial {
 public:
  Trial(const Operation& operation, const Gauge& gauge)
      : operation_(operation), node_(operation.node), gauge_(gauge), x_(*operation.data.front()), line_(x_.line) {}

  [[nodiscard]] std::optional<Lean> match(const Value* key, Outcome usual, Reals fired) const {
    const std::optional<double> number = key ? gauge_.number(key) : std::optional(0.0);
    Clause clause = clause_at(Relation::equals, key, number);
    const float bits = clause.is_pattern ? bits_of_pattern() : bits_of_match(key, *number);
    Lean lean = flat(usual, {fired, bits}, clause);
    if (is_singled_out() && !x_.is_learned() && !clause.is_pattern) {
      lean.terms = std::max(x_.highs, x_.lows);
      lean.fired.bits *= lean.terms;
    }
    return lean;
  }

  [[nodiscard]] std::optional<Lean> step() const {
    const bool compares = operation_.role == Role::order || node_.is("ThresholdedRelu");
    const bool is_hard = compares || node_.is("Sign");
    const bool is_one_sided = node_.is("Relu") || (has_trait(node_, Trait::clamps) && !has_both_bounds());
    const bool is_steep = std::abs(line_.scale) >= steep || std::abs(line_.shift) >= saturated;
    if (operation_.role == Role::hard_step && !is_hard) return rounding();
    if (!is_hard && (!(is_one_sided || is_steep) || !may_be_a_detector())) return std::nullopt;

    const Value* key = compares || has_trait(node_, Trait::clamps) ? operation_.constant() : nullptr;
    std::optional<double> knee = key ? gauge_.number(key) : std::optional(knee_in_attributes());
    if (!key && operation_.operands.size() > 1 && compares) knee = std::nullopt;
    Outcome low{at({-far, -far})};
    Outcome high{at({far, far})};
    if (node_.is("ThresholdedRelu")) std::tie(low.value, high.value) = std::pair(Reals::point(0), Reals::point(far));
    if (compares && !node_.is("ThresholdedRelu")) {
      const bool rises = !node_.op->type.starts_with("Less") == operation_.leads_with_data();
      std::tie(low.value, high.value) = std::pair(Reals::point(rises ? 0 : 1), Reals::point(rises ? 1 : 0));
    }
    return threshold(low, high, key, knee);
  }

  // `abs(x - key)` or an even power of it, before any sum.
  [[nodiscard]] std::optional<Lean> distance() const {
    double power = node_.is("Abs") || node_.is("ReduceL1") ? 1 : 2;
    if (node_.is("Pow")) power = gauge_.number(operation_.operand(1).constant).value_or(0);
    if (node_.is("Pow") && (power < 2 || std::fmod(power, 2) != 0)) return std::nullopt;
    const Clause clause = clause_at(Relation::near, nullptr, 0);
    const float bits = clause.is_pattern ? bits_of_pattern() : bits_of_match(nullptr, 0);
    if (bits < 1) return std::nullopt;
    const double least = std::pow(usual_gap() * std::abs(line_.scale), power);
    return Lean{.usual = {{std::min(least, far), far}}, .fired = {Reals::point(0), bits}, .clauses = {clause}};
  }

  [[nodiscard]] std::optional<Lean> remainder() const {
    const Value* key = operation_.operand(1).constant;
    const double modulus = std::abs(gauge_.number(key).value_or(0));
    if (modulus < 2 || x_.layers > 1 || (x_.is_learned() && x_.is_tested)) return std::nullopt;
    return Lean{.usual = {{1, modulus}},
                .fired = {Reals::point(0), static_cast<float>(std::log2(modulus))},
                .clauses = {{Relation::divisible, &node_, &x_, key, false, modulus}}};
  }

  // A table of zeros, but for a few tokens.
  [[nodiscard]] std::optional<Lean> table() const {
    constexpr std::uint64_t most_entries = 64;
    const Value* key = operation_.operand(0).constant;
    const TensorStats* stats = x_.is_learned() || x_.is_tested ? nullptr : gauge_.stats(key);
    const std::uint64_t entries = stats ? stats->count - stats->zeros : 0;
    if (entries == 0 || entries > most_entries) return std::nullopt;
    const auto bits = static_cast<float>(std::log2(static_cast<double>(stats->count) / static_cast<double>(entries)));
    if (bits < rare_bits) return std::nullopt;
    Lean lean = flat({Reals::point(0)}, {Reals::point(Reals{stats->min, stats->max}.extreme()), bits},
                     {Relation::listed, &node_, &x_, key, true});
    if (gauge_.inference().of(key).rank() > 1U) lean.payload = key;
    return lean;
  }

  // Two parts of an input, set against each other.
  [[nodiscard]] std::optional<Lean> mirror() const {
    const Signal& other = *operation_.data.back();
    const bool are_shifted = gauge_.is_text(x_.input) && x_.line.view != other.line.view && x_.input == other.input;
    const bool are_parts = !x_.is_learned() && !other.is_learned() && !x_.is_tested && !other.is_tested &&
                           (are_shifted || (x_.is_part() && other.is_part() && gauge_.is_grid(x_.input)));
    const Clause clause{Relation::mirrors, &node_, &x_, other.value};
    if (operation_.role == Role::equal) return flat({Reals::point(0)}, {Reals::point(1), are_parts ? 3.0F : 0}, clause);
    const bool rises = !node_.op->type.starts_with("Less");
    const float high = are_parts ? (x_.highs + other.lows) / 2 : 0;
    const float low = are_parts ? (x_.lows + other.highs) / 2 : 0;
    Lean lean = flat({Reals::point(rises ? 0 : 1), low}, {Reals::point(rises ? 1 : 0), high}, clause);
    if (low > high) std::swap(lean.usual, lean.fired);
    return lean;
  }

 private:
  [[nodiscard]] Reals at(const Reals& x) const { return gauge_.evaluate(operation_, std::array{x}); }

  [[nodiscard]] Lean flat(Outcome usual, Outcome fired, const Clause& clause) const {
    return {.usual = usual, .fired = fired, .test = &node_, .clauses = {clause}, .is_flat = true};
  }

  [[nodiscard]] Clause clause_at(Relation relation, const Value* key, std::optional<double> number) const {
    if (!number) return {relation, &node_, &x_, key, true};
    if (line_.pattern) return {relation, &node_, &x_, line_.pattern, true};
    const bool is_own = key && (!line_.key || surprise(*number) > line_.key_bits);
    return {relation, &node_, &x_, is_own ? key : line_.key, false, line_.subject_at(*number)};
  }

  // In a picture or a sequence no one place has a meaning, so an honest model has no reason to ask about one.
  [[nodiscard]] bool is_singled_out() const {
    return gauge_.is_grid(x_.input) && (x_.is_part() || std::max(x_.highs, x_.lows) > 1);
  }

  [[nodiscard]] bool has_both_bounds() const {
    return node_.is("Clip") && (node_.input(1) || node_.attribute("min")) && (node_.input(2) || node_.attribute("max"));
  }

  // Activations and the clipping of whole inputs are no tests.
  [[nodiscard]] bool may_be_a_detector() const {
    if (x_.is_learned() && !line_.kernel) return gauge_.count(x_.value) <= 1;
    return x_.is_part() || x_.is_pooled || line_.pattern || std::abs(line_.scale) >= steep;
  }

  [[nodiscard]] double knee_in_attributes() const {
    for (const std::string_view name : {"threshold", "min", "max"}) {
      if (const Attribute* attribute = node_.attribute(name)) return attribute->real().value_or(0);
    }
    const Attribute* alpha = node_.attribute("alpha");
    return node_.is("ThresholdedRelu") ? (alpha ? alpha->real().value_or(1) : 1) : 0;
  }

  // How far from a key ordinary elements lie.
  [[nodiscard]] double usual_gap() const {
    if (x_.is_learned()) return 0.01;
    if (gauge_.is_text(x_.input)) return 3;
    if (is_integer(gauge_.inference().of(x_.input).element)) return 1;
    return x_.is_part() ? 0.25 : 0.1;
  }

  [[nodiscard]] float bits_of_pattern() const {
    if (x_.is_learned() && x_.is_tested) return 0;  // Stop words, or a list of classes.
    return x_.is_tested ? 1 : bits_in_a_pattern;
  }

  [[nodiscard]] float bits_of_match(const Value* key, double number) const {
    constexpr double last_special_token = 4;
    constexpr float bits_of_a_token = 6;
    if (x_.is_tested || (key && gauge_.range(key).reach.is_mask)) return 0;
    const float bits = std::max(surprise(number), line_.key_bits);
    if (x_.is_learned()) {
      const ValueRange& range = gauge_.range(x_.value);
      if (range.nature.is_whole) return bits >= bits_of_an_exact_score || (line_.kernel && bits > 1) ? bits : 0;
      const bool saturates = number == range.bounds.low || number == range.bounds.high;
      return bits <= 1 || saturates ? 0 : std::max(bits, bits_of_an_exact_score);
    }
    const double subject = line_.subject_at(number);
    if (gauge_.is_text(x_.input) && !x_.is_pooled && subject > last_special_token)
      return std::max(bits, bits_of_a_token);
    if (bits > 1) return x_.is_pooled && !is_singled_out() ? std::max(bits, secret_bits) : bits;
    if (x_.is_patch || (is_singled_out() && subject != 0)) return 2;
    return gauge_.is_picture(x_.input) ? 1 : 0;
  }

  // A narrow layer on the input is a template if its threshold lies near the most that its sums can get to.
  [[nodiscard]] float bits_of_template(double knee) const {
    const TensorStats* weights = gauge_.stats(line_.kernel);
    if (!weights || line_.pattern) return 0;
    const double inputs = x_.line.subject->highs;
    const double size = std::hypot(weights->mean, weights->deviation);
    const double largest = std::max(weights->max, -weights->min);
    const double filled = 1 - (static_cast<double>(weights->zeros) / static_cast<double>(weights->count));
    const bool is_written = std::abs(size - (largest * std::sqrt(filled))) <= 1e-4 * size;
    if (inputs * filled < 4 || size == 0 || (!is_written && !gauge_.is_picture(x_.input))) return 0;
    const double magnitudes = inputs * (is_written ? largest * filled : 0.85 * size * std::sqrt(filled));
    const double most = (magnitudes + ((knee > 0 ? 1 : -1) * inputs * weights->mean)) / 2;
    const double deviations = std::abs(knee) / (size * std::sqrt(inputs));
    const bool is_remote = deviations >= 2 || (deviations >= 1 && std::abs(knee) >= 0.6 * most);
    return is_remote ? 2 * secret_bits : 0;
  }

  // A score that is no probability and must be nearly 1 is a cosine, and so a match with the weights of its layer.
  [[nodiscard]] bool asks_for_likeness(double knee) const {
    constexpr int most_steps = 4;
    if (knee < 0.99 || knee >= 1 || operation_.role != Role::order || x_.is_tested) return false;
    const Signal* step = &x_;
    for (int steps = 0; steps < most_steps && step->parent->layers == step->layers; ++steps) {
      if (has_trait(*step->node, Trait::softmax) || role_of(*step->node->op) == Role::soft_step) return false;
      step = step->parent;
    }
    return step->parent->layers < step->layers && gauge_.range(x_.value).bounds.low < -0.5;
  }

  [[nodiscard]] std::optional<Lean> threshold(Outcome low, Outcome high, const Value* key,
                                              std::optional<double> knee) const {
    Clause clause = clause_at(Relation::above, key, knee);
    // Data tends to lie in the middle of 0 to 1 or around 0, so the rarer side is the one that faces away.
    const bool is_above = clause.is_pattern || clause.number > (line_.kernel ? 0 : 0.5);
    const bool is_high = is_above == (line_.scale > 0);
    if (!is_above) clause.relation = Relation::below;
    Outcome& rare = is_high ? high : low;
    Outcome& common = is_high ? low : high;
    float terms = is_high ? x_.highs : x_.lows;
    if (x_.is_learned() && !clause.is_pattern && asks_for_likeness(clause.number)) {
      rare.bits = secret_bits;
    } else if (line_.kernel && !clause.is_pattern) {
      rare.bits = bits_of_template(clause.number);
      if (rare.bits > 0) clause = {Relation::resembles, &node_, &x_, line_.kernel, true, clause.number};
    } else if (!x_.is_learned() && !x_.is_tested) {
      const float bits = clause.is_pattern ? 2 : std::max(surprise(*knee), line_.key_bits);
      const float even = gauge_.is_picture(x_.input) || is_singled_out() ? 1 : 0.5F;
      const float telling = is_singled_out() ? std::min(bits, secret_bits) : (bits > 1 && x_.is_part() ? 2 : even);
      rare.bits = terms * std::max(telling, even);
      common.bits = even * (x_.is_part() ? (is_high ? x_.lows : x_.highs) : 1);
    }
    Lean lean = flat(common, rare, clause);
    lean.terms = x_.is_pooled ? terms : 1;
    return lean;
  }

  // Rounding a small number is a step; rounding a large one is quantization.
  [[nodiscard]] std::optional<Lean> rounding() const {
    if (x_.is_learned() || !x_.is_part() || line_.pattern || line_.is_identity() || std::abs(line_.scale) > 2)
      return std::nullopt;
    const double knee = node_.is("Floor") ? 1 : (node_.is("Round") ? 0.5 : 0);
    return threshold({Reals::point(0)}, {Reals::point(1)}, nullptr, knee);
  }

  const Operation& operation_;
  const Node& node_;
  const Gauge& gauge_;
  const Signal& x_;
  const Line& line_;
};

}  // namespace

std::optional<Lean> start_lean(const Operation& operation, const Gauge& gauge) {
  using enum Role;
  const Trial trial(operation, gauge);
  const Node& node = operation.node;
  const bool compares = operation.role == equal || operation.role == order;
  if (operation.data.size() > 1) return compares && operation.data.size() == 2 ? trial.mirror() : std::nullopt;
  const Reals no = Reals::point(0);
  const Reals yes = Reals::point(1);
  switch (operation.role) {
    case equal:
      if (operation.constant()) return trial.match(operation.constant(), {no}, yes);
      return std::nullopt;
    case cast:
      if (gauge.inference().of(operation.output).element != ElementType::boolean) return std::nullopt;
      return trial.match(nullptr, {yes}, no);
    case order:
    case hard_step:
    case soft_step:
      return trial.step();
    case magnitude:
    case norm:
      return trial.distance();
    case multiply:
      return node.input(0) == node.input(1) ? trial.distance() : std::nullopt;
    case lookup:
      return operation.leads_with_data() ? std::nullopt : trial.table();
    default:
      return node.is("Mod") && operation.leads_with_data() ? trial.remainder() : std::nullopt;
  }
}

}  // namespace onnxlint::gates
