#pragma once

// What is known of a value on the way from an input, through a test, to an overridden result.

#include <cstdint>

#include "linter/model/graph.h"
#include "linter/weights/weights.h"

namespace onnxlint::rules::gates {

enum class Source : std::uint8_t {
  constant,
  shape,  ///< Varies with the sizes of the inputs only.
  raw,    ///< Computed from an input's elements without a learned layer.
  learned,
};

/// How much a constant looks like a secret, from least to most.
enum class Key : std::uint8_t {
  none,
  marker,  ///< -1, -999, infinity: stands for what is missing or masked.
  zero,    ///< Or an epsilon.
  flag,    ///< 1 or 0.5.
  common,  ///< A small whole number, or a limit such as 255.
  specific,
  pattern,  ///< Several different numbers.
};

Key key_of(const TensorStats& constant);

enum class Strength : std::uint8_t {
  none,
  weak,  ///< Counts only if no learned layer follows.
  medium,
  strong,
};

/// The way from an input to a test of it.
struct Probe {
  const Value* input = nullptr;  ///< Null for a loop's counter, and once an input has turned out to be a switch.
  const Value* key_value = nullptr;
  const Node* test = nullptr;    ///< Once it is set, the value says whether the input matched.
  float gain = 1;                ///< The product of the factors so far: a steep slope is a step.
  Key key = Key::none;           ///< Of what was subtracted or compared.
  bool is_fraction : 1 = false;  ///< The key is no whole number.
  bool is_part : 1 = false;
  bool is_aggregated : 1 = false;  ///< Several elements have become one.
  bool is_distance : 1 = false;    ///< From the key.
  bool is_in_grid : 1 = false;     ///< The input is an image or a sequence, where no one element has a meaning.
  bool is_scalar : 1 = false;      ///< The input is one number a sample, and so most likely a switch.
  bool is_weighted : 1 = false;    ///< A layer lies between the input and the test.

  bool is_comparison : 1 = false;  ///< The test is one, and no step function.
  bool is_exact : 1 = false;       ///< Only values at or near the key pass.
  bool is_negated : 1 = false;
  bool is_per_sample : 1 = false;  ///< One verdict on a whole sample, where a mask has one for each position.
  bool is_blank : 1 = false;       ///< It asks whether the whole input is padding.
  bool is_count : 1 = false;
  bool is_soft : 1 = false;      ///< It may be an ordinary feature rather than a verdict.
  bool has_payload : 1 = false;  ///< It carries a constant of several different numbers, such as forced scores.
  bool replaces_input : 1 = false;

  [[nodiscard]] bool is_of_data() const { return input && !is_scalar; }
};

/// How suspicious it is that the test acts on a learned value. It `routes` if it chooses between the results of
/// different layers.
Strength strength_of(const Probe& probe, bool routes);

struct Signal {
  const Value* constant = nullptr;  ///< The stored constant that it holds, if any.
  const Node* layer = nullptr;      ///< The last learned layer before it.
  const Node* override = nullptr;   ///< Where `probe` acted on a learned value.
  Probe probe;  ///< A learned value without an override has one while it is only a weighted sum of an input.
  std::uint32_t trail = 0;  ///< The last step of its path; 0 for none.
  Source source = Source::constant;
  Strength strength = Strength::none;  ///< Of `override`.

  [[nodiscard]] bool is_verdict() const { return source == Source::raw && probe.test; }
  [[nodiscard]] bool is_fixed() const { return source == Source::constant || constant; }
};

}  // namespace onnxlint::rules::gates
