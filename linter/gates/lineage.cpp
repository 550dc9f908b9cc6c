#include "linter/gates/lineage.h"

#include <cmath>

#include "linter/ops/traits.h"

namespace onnxlint::gates {
namespace {

constexpr float largest_part = 256;
constexpr float most_outputs_of_a_detector = 4;
constexpr double overwhelming = 1e4;

void restart_line(Signal& signal) { signal.line = {.subject = &signal, .view = &signal}; }

void shift_line(const Operation& operation, const Gauge& gauge, Signal& result) {
  const Value* constant = operation.constant();
  const bool adds = operation.role == Role::add;
  // What is added to all of a layer's results is its bias.
  const bool is_bias = adds && result.is_learned() && !result.is_part();
  if (!constant || (is_bias && gauge.count(constant) > 1)) return restart_line(result);
  Line& line = result.line;
  if (const std::optional<double> number = gauge.number(constant)) {
    line.shift += adds ? *number : -*number;
    if (const float bits = surprise(*number); bits >= line.key_bits) {
      line.key = constant;
      line.key_bits = bits;
    }
  } else {
    const Signal* subject = line.is_identity() ? line.subject : result.parent;
    line = {.subject = subject, .view = line.view, .pattern = constant, .adds_pattern = adds};
  }
  if (adds || operation.leads_with_data()) return;
  line.scale = -line.scale;
  line.shift = -line.shift;
  std::swap(result.highs, result.lows);
}

void scale_line(double factor, Signal& result) {
  const double scale = std::abs(result.line.scale * factor);
  if (!(scale > 1 / far && scale < far)) return restart_line(result);
  result.line.scale *= factor;
  result.line.shift *= factor;
  if (factor < 0) std::swap(result.highs, result.lows);
}

void multiply_by_constant(const Operation& operation, const Gauge& gauge, Signal& result) {
  const Value* constant = operation.constant();
  const bool divides = operation.role == Role::divide;
  if (!constant || (divides && !operation.leads_with_data())) return restart_line(result);
  if (const std::optional<double> number = gauge.number(constant))
    return scale_line(divides ? 1 / *number : *number, result);
  const std::optional<float> share = divides ? std::nullopt : gauge.stencil(constant);
  if (!share) return restart_line(result);
  result.share *= *share;
  result.line.view = &result;
}

void select_part(const Operation& operation, const Gauge& gauge, Signal& result) {
  result.line.view = &result;
  if (operation.data.size() > 1 || !operation.leads_with_data()) return restart_line(result);
  const auto sources = operation.operands.subspan(1);
  if (std::ranges::count(sources, Operand::Source::counter, &Operand::source) > 0) result.moves = true;
  // Behind a layer, every element may depend on all of the input. A table of embeddings keeps them apart.
  if (result.is_pooled || result.layers > 1) return;
  const std::optional<float> before = gauge.count(operation.node.input(0));
  const std::optional<float> after = gauge.count(&operation.output);
  const bool is_fixed = std::ranges::count(sources, Operand::Source::size, &Operand::source) == 0;
  if (before && after) {
    result.share *= std::min(*after / *before, 1.0F);
  } else if (is_fixed) {
    result.share /= 4;
  }
  result.is_patch = result.is_patch || (!result.is_learned() && !result.moves && result.is_part() &&
                                        gauge.is_patch_of(operation.output, result.input));
}

void pool(const Operation& operation, const Gauge& gauge, Signal& result) {
  const float elements = gauge.pooled(operation);
  const bool adds_up = operation.role == Role::sum || operation.role == Role::norm;
  const bool asks = !result.is_learned() && asks_of_each(operation, result, elements, gauge);
  const float factor = adds_up ? std::min(std::sqrt(elements), 2.0F) : elements;
  if (operation.role != Role::any) result.highs = asks ? result.highs * factor : 1;
  if (operation.role != Role::all) result.lows = asks ? result.lows * factor : 1;
  if (adds_up && !asks && elements * result.share > largest_part) result.share = 1;
  if (operation.node.is("ReduceProd")) result.degree *= elements;
  result.is_pooled = result.is_pooled || elements > 1;

  const Line before = result.line;
  const bool averages = operation.node.is("ReduceMean") || operation.node.op->type.ends_with("AveragePool");
  if ((adds_up && (!averages || before.kernel)) || (before.is_identity() && !before.kernel)) {
    restart_line(result);
    result.line.key = before.key;
    result.line.key_bits = before.key_bits;
  }
  result.line.view = &result;
}

void enter_layer(const Operation& operation, const Value& weights, const Gauge& gauge, Signal& result) {
  const bool reads_input = operation.role == Role::layer && !result.is_learned();
  const float parameters = gauge.count(&weights).value_or(1);
  const Facts& kernel = gauge.inference().of(weights);
  const Facts& output = gauge.inference().of(operation.output);
  std::optional<std::int64_t> width;
  if (reads_input && has_trait(operation.node, Trait::convolves) && kernel.rank() >= 1U) {
    width = kernel.shape->front().number();
  } else if (reads_input && has_trait(operation.node, Trait::matrix_product) && kernel.rank() >= 1U) {
    width = kernel.rank() == 1U || !output.rank() || output.shape->empty() ? 1 : output.shape->back().number();
  }
  restart_line(result);
  result.highs = result.lows = result.degree = 1;
  result.is_tested = false;
  result.is_pooled = result.is_pooled || operation.role != Role::lookup;

  // Weights that only pick elements have learned nothing.
  const bool picks = reads_input && 2 * gauge.count(&operation.output).value_or(1) <= gauge.count(result.parent->value);
  if (const std::optional<float> share = picks ? gauge.stencil(&weights) : std::nullopt) {
    result.share *= *share;
    return;
  }
  ++result.layers;
  result.weights += parameters;
  result.last_layer = &operation.node;
  if (!result.first_layer) result.first_layer = &operation.node;
  if (!width || *width < 1 || static_cast<float>(*width) > most_outputs_of_a_detector) return;

  result.line.kernel = &weights;
  result.highs = result.lows = parameters / static_cast<float>(*width);
  if (const TensorStats* bias = gauge.stats(operation.operand(2).constant))
    result.line.shift = std::clamp(0.0, bias->min, bias->max);
}

void combine(const Operation& operation, Signal& result) {
  restart_line(result);
  if (result.is_learned()) return;
  for (const Signal* other : operation.data) {
    if (other == result.parent) continue;
    const bool are_parts = other->is_part() && result.is_part();
    if (operation.role == Role::multiply) {
      result.degree += other->degree;
    } else if (operation.role != Role::divide) {
      result.degree = std::max(result.degree, other->degree);
    }
    if (are_parts && (operation.role == Role::add || operation.role == Role::multiply)) {
      result.highs += other->highs;
      result.lows += other->lows;
    }
    if (other->input == result.input) result.share = std::max(result.share, other->share);
    result.is_patch = result.is_patch && other->is_patch;
    result.moves = result.moves || other->moves;
    result.is_bent = result.is_bent || other->is_bent;
  }
  const Signal* first = operation.operand(0).signal;
  const Signal* second = operation.operand(1).signal;
  if (!first || !second) return;
  if (operation.role == Role::divide) result.degree = std::max(first->degree - second->degree, 1.0F);
  if (!first->is_part() || !second->is_part()) return;
  if (operation.role == Role::subtract) {
    result.highs = first->highs + second->lows;
    result.lows = first->lows + second->highs;
  } else if (operation.node.is("Min")) {
    result.highs = first->highs + second->highs;
  } else if (operation.node.is("Max")) {
    result.lows = first->lows + second->lows;
  }
}

// The range analysis has the last word: `exp(x - max(x))` grows with nothing.
void raise_degree(const Operation& operation, const Gauge& gauge, Signal& result) {
  constexpr double degree_of_exp = 3;
  constexpr double steep_exp = 5;
  const Node& node = operation.node;
  double power = 1;
  if (node.is("Exp")) power = degree_of_exp * (std::abs(result.parent->line.scale) >= steep_exp ? 2 : 1);
  if (node.is("Pow")) power = gauge.number(operation.operand(1).constant).value_or(1);
  if (node.is("Mul") && node.input(0) == node.input(1)) power = 2;
  if (node.is("Sqrt")) power = 0.5;
  if (node.is("Log") || node.is("Reciprocal") || (node.is("Div") && !operation.leads_with_data())) power = 0;
  if (power > 1 && gauge.range(&operation.output).bounds.magnitude() < overwhelming) power = 0;
  result.degree = static_cast<float>(std::clamp(result.degree * power, 1.0, 1e6));
}

// A class, a token or a position that was chosen by its score.
bool decides(const Operation& operation, const Gauge& gauge) {
  if (operation.role == Role::position) return true;
  return operation.role != Role::cast && !has_trait(operation.node, Trait::quantizes | Trait::reads_shape) &&
         gauge.inference().of(operation.output).element == ElementType::int64 && operation.leads_with_data() &&
         is_float(gauge.inference().of(operation.node.input(0)).element);
}

}  // namespace

const Value* weights_of(const Operation& operation, const Gauge& gauge) {
  const auto is_matrix = [&](const Operand& operand) {
    return operand.constant && gauge.inference().of(operand.constant).rank().value_or(2) >= 2;
  };
  if (operation.role == Role::predictor) return &operation.output;
  if (operation.role == Role::lookup) return is_matrix(operation.operand(0)) ? operation.operand(0).constant : nullptr;
  // The weights of a fused or an unknown operator may be anywhere among its operands.
  const bool is_opaque = operation.role == Role::custom;
  if (operation.role != Role::layer && !is_opaque) return nullptr;
  const auto matrix = std::ranges::find_if(operation.operands, is_matrix);
  if (matrix != operation.operands.end()) return matrix->constant;
  return is_opaque ? nullptr : operation.constant();
}

bool asks_of_each(const Operation& reduction, const Signal& signal, float elements, const Gauge& gauge) {
  if (signal.is_patch || (signal.is_part() && elements <= largest_part)) return true;
  return has_trait(reduction.node, Trait::pools) && gauge.is_picture(signal.input) && elements <= largest_part;
}

void inherit(const Operation& operation, const Gauge& gauge, Signal& result) {
  using enum Role;
  const Node& node = operation.node;
  if (const Value* weights = weights_of(operation, gauge)) {
    enter_layer(operation, *weights, gauge, result);
  } else if (operation.role == select || operation.role == lookup) {
    select_part(operation, gauge, result);
  } else if (operation.role == copy || operation.role == cast) {
    return;
  } else if (operation.data.size() > 1) {
    combine(operation, result);
    const bool restores = operation.role == concat && gauge.count(&operation.output) >= gauge.count(result.input);
    if (restores) std::tie(result.share, result.is_patch) = std::pair(1.0F, false);
  } else if (operation.reduces()) {
    pool(operation, gauge, result);
  } else if (operation.role == add || operation.role == subtract) {
    shift_line(operation, gauge, result);
  } else if (operation.role == multiply || operation.role == divide) {
    multiply_by_constant(operation, gauge, result);
  } else if (node.is("Neg")) {
    scale_line(-1, result);
  } else {
    restart_line(result);
  }
  if (!result.is_learned()) raise_degree(operation, gauge, result);
  const bool compares = operation.role == equal || operation.role == order;
  result.is_tested = result.is_tested || compares || decides(operation, gauge);
  result.is_bent = result.is_bent || result.is_tested || operation.role == hard_step || operation.role == soft_step ||
                   has_trait(node, Trait::softmax);
  result.highs = std::min(result.highs, 1e6F);
  result.lows = std::min(result.lows, 1e6F);
  result.degree = std::min(result.degree, 1e6F);
}

}  // namespace onnxlint::gates
