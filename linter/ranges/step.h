#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "linter/ranges/range.h"
#include "linter/shapes/inference.h"
#include "linter/structure/dataflow.h"

namespace onnxlint {

/// No axis is longer.
constexpr double longest_axis = 0x1p62;

/// One node, as an operator's range function sees it. An output that the function does not set may hold anything.
class RangeStep {
 public:
  RangeStep(const Node& node, const Dataflow<ValueRange>& flow, Analyses& analyses, const Inference& inference,
            const Definitions& definitions, std::vector<std::optional<ValueRange>>& results)
      : node_(node),
        flow_(flow),
        analyses_(analyses),
        inference_(inference),
        definitions_(definitions),
        results_(results) {}

  [[nodiscard]] const Node& node() const { return node_; }
  [[nodiscard]] Analyses& analyses() const { return analyses_; }
  [[nodiscard]] const Inference& inference() const { return inference_; }
  [[nodiscard]] std::int64_t version() const { return definitions_.version(node_); }

  [[nodiscard]] bool has(std::size_t index) const { return node_.input(index) != nullptr; }
  [[nodiscard]] const ValueRange& of(const Value* value) const { return flow_.of(value); }
  [[nodiscard]] const ValueRange& in(std::size_t index) const { return of(node_.input(index)); }
  [[nodiscard]] ValueRange in_or(std::size_t index, double otherwise) const {
    return has(index) ? in(index) : ValueRange::number(otherwise);
  }

  /// Of the first output.
  [[nodiscard]] ElementType type() const { return inference_.of(node_.output(0)).element; }
  /// Absent too if it rests on a declaration that nothing confirmed.
  [[nodiscard]] Shape shape(const Value* value) const;
  [[nodiscard]] Shape shape_in(std::size_t index) const { return shape(node_.input(index)); }
  /// How long an axis of an input can be. It may count from the end.
  [[nodiscard]] Reals length(std::size_t index, std::int64_t axis) const;

  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t otherwise = 0) const {
    return definitions_.integer(node_, name).value_or(otherwise);
  }
  [[nodiscard]] std::string_view string(std::string_view name) const {
    return definitions_.string(node_, name).value_or("");
  }
  [[nodiscard]] double real(std::string_view name, double otherwise) const;

  /// The bounds are those of exact arithmetic: rounding to the output's type comes afterwards.
  void set(const ValueRange& range, std::size_t output = 0) {
    if (output < results_.size()) results_[output] = range;
  }

 private:
  const Node& node_;
  const Dataflow<ValueRange>& flow_;
  Analyses& analyses_;
  const Inference& inference_;
  const Definitions& definitions_;
  std::vector<std::optional<ValueRange>>& results_;
};

/// The sizes that a dimension, or a product of them, can have.
Reals sizes_of(const Expr& size);

/// The value whose elements it holds unchanged, seen through copies and widening casts.
const Value* uncast(const Value* value, const Inference& inference);
/// Whether both certainly hold the same elements.
bool are_equal(const Value* a, const Value* b, const Inference& inference);

/// The result of a function of one element. `function` takes and gives an `Reals`.
template <class Function>
ValueRange through(const ValueRange& x, const Function& function) {
  ValueRange result{.bounds = function(x.bounds), .reach = x.reach, .blank = x.blank, .is_constant = x.is_constant};
  result.blank.span = function(x.blank.span);
  if (x.reach) result.reach.span = function(x.reach.span);
  if (result.reach.span.has_nan) result.reach.span = {};
  result.reach.is_mask = x.reach.is_mask && result.reach.span.magnitude() == x.reach.span.magnitude();
  result.nature.is_derived = x.nature.is_derived;
  return result;
}

/// The result of a function of two elements, without any evidence of what it reaches.
template <class Function>
ValueRange through(const ValueRange& a, const ValueRange& b, const Function& function) {
  ValueRange result{.bounds = function(a.bounds, b.bounds),
                    .blank = joint_causes(a.blank, b.blank),
                    .is_constant = a.is_constant && b.is_constant};
  result.blank.span = function(a.blank.span, b.blank.span);
  result.nature.is_derived = a.nature.is_derived || b.nature.is_derived;
  return result;
}

ValueRange sum_of(const ValueRange& a, const ValueRange& b);
ValueRange product_of(const ValueRange& a, const ValueRange& b);
/// Of `count` elements of `terms`, added up in the type or a wider one.
ValueRange total_of(const ValueRange& terms, const Reals& count, ElementType type);
/// Of their mean, or any sum whose weights are not negative and add up to 1.
ValueRange mean_of(const ValueRange& terms, const Reals& count, ElementType type);
/// Of some of the elements, which become `result`.
ValueRange part_of(const ValueRange& whole, const Value* result);
/// Takes it that the result gets to both ends of `span`, as a bounded function of free data does.
void saturate(ValueRange& range, const Reals& span, const Value* result);

}  // namespace onnxlint
