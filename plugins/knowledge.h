#pragma once

// What the analyses know, in the form in which every kind of plugin reads it.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "linter/cost/summary.h"
#include "linter/ops/traits.h"
#include "linter/shapes/symbolic/expr.h"
#include "linter/structure/analyses.h"

namespace onnxlint::plugins {

/// The elements of a float value, if all are certain. Unlike inference it sees a `Constant`'s `value_float`, and casts.
std::optional<std::vector<double>> known_floats(const Value& value, Analyses& analyses);

std::vector<std::string_view> trait_names();
std::vector<std::string_view> trait_names(const Operator& op);
/// Throws `UserError`.
Trait parse_trait(std::string_view name);

using NamedSizes = std::span<const GivenSizes::Dimension>;

/// Absent unless the size is explicit and `sizes` has all of its dimensions.
std::optional<std::int64_t> size_at(const Expr& size, NamedSizes sizes);

/// Of a node, which has no peak of memory, or else of the model. `sizes` add to those that the user gives.
CostSummary cost_at(const Node* node, NamedSizes sizes, Analyses& analyses);

/// What has become of one dimension of the inputs in a value.
struct Whereabouts {
  enum class State : std::uint8_t { unknown, absent, apart, mixed };

  State state = State::unknown;
  std::size_t axis = 0;          ///< If its positions are apart.
  const Node* origin = nullptr;  ///< Where they were mixed.
};

std::string_view in_words(Whereabouts::State state);
/// An empty name stands for the batch.
Whereabouts whereabouts_of(std::string_view dimension, const Value& value, Analyses& analyses);

}  // namespace onnxlint::plugins
