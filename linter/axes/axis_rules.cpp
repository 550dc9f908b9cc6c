#include "linter/axes/axis_rules.h"

#include <array>
#include <initializer_list>

#include "linter/ops/traits.h"

namespace onnxlint::axes {
namespace {

constexpr InputSet input_set(std::initializer_list<unsigned> inputs) {
  InputSet set = inputs.size() == 0 ? 1 : 0;
  for (const unsigned input : inputs) set |= 1U << input;
  return set;
}

}  // namespace

AxisRule axis_rule_of(const Operator& op) {
  static constexpr auto rows = std::to_array<AxisRule>({
#define OPERATOR(name, traits, ...) {__VA_ARGS__},
#define AXES(function, ...) follow::function, input_set({__VA_ARGS__})
#include "linter/ops/operators.inc"
  });
  static constexpr auto by_trait = std::to_array<std::pair<Trait, AxisRule>>({
      {Trait::elementwise | Trait::copies, {follow::each_element}},
      {Trait::broadcasts, {follow::broadcast}},
      {Trait::reduces, {follow::reduce}},
      {Trait::along_axis | Trait::from_axis, {follow::span_axes}},
      {Trait::per_sample | Trait::convolves | Trait::predicts, {follow::each_sample}},
      {Trait::matrix_product, {follow::last_axis}},
      {Trait::recurrent, {follow::recur}},
  });
  const std::optional<std::size_t> row = operator_row(op);
  if (!row) return {};
  if (rows[*row].follow) return rows[*row];
  for (const auto& [traits, rule] : by_trait) {
    if (has_trait(op, traits)) return rule;
  }
  return {};
}

}  // namespace onnxlint::axes
