#pragma once

// What is known of a value that depends on an input's elements.

#include <cstdint>
#include <memory>
#include <vector>

#include "linter/model/graph.h"
#include "linter/ranges/reals.h"

namespace onnxlint::gates {

struct Signal;

/// Rarity is counted in bits: a condition of `n` bits is met by about one ordinary input in `2^n`.
constexpr float rare_bits = 4;
constexpr float secret_bits = 8;
constexpr float password_bits = 20;

/// Stands for "without bound". Unlike infinity, it can be multiplied by 0.
constexpr double far = 1e30;

/// The value is `scale * (subject - pattern) + shift`, so a test of it is a test of the subject.
struct Line {
  const Signal* subject = nullptr;
  const Signal* view = nullptr;    ///< The last step that chose among the subject's elements.
  const Value* pattern = nullptr;  ///< A constant of several different numbers; null for 0.
  const Value* key = nullptr;      ///< The most telling constant in `shift`.
  const Value* kernel = nullptr;   ///< The weights of the narrow layer whose sums the subject is.
  double scale = 1;
  double shift = 0;
  float key_bits = 0;
  bool adds_pattern = false;

  [[nodiscard]] double subject_at(double value) const { return ((value - shift) / scale) + 0.0; }
  [[nodiscard]] bool is_identity() const { return scale == 1 && shift == 0 && !pattern; }
};

/// One condition of a trigger.
struct Clause {
  enum class Relation : std::uint8_t { equals, near, above, below, between, resembles, listed, mirrors, divisible };

  Relation relation = Relation::equals;
  const Node* test = nullptr;
  const Signal* tested = nullptr;
  const Value* key = nullptr;
  bool is_pattern = false;  ///< The key holds several different numbers; otherwise `number` says all.
  double number = 0;        ///< In the units of the subject.
  double upper = 0;         ///< Of `between`.
};

struct Outcome {
  Reals value;
  float bits = 0;
};

/// What the elements are on ordinary data, and what a trigger makes of them.
struct Lean {
  Outcome usual;  ///< Its bits are above 0 if the test may as well go either way.
  Outcome fired;
  /// Of a count: what one hit makes of it. Until a later node shows whether one is enough, `fired` has the bits of one.
  Reals partly;
  float bits_of_all = 0;
  float terms = 1;                 ///< How many elements must be just so at once.
  const Signal* origin = nullptr;  ///< Values with the same origin fire together.
  const Node* test = nullptr;      ///< Where it became flat.
  const Value* payload = nullptr;  ///< A constant of several different numbers that it has been given to carry.
  std::vector<Clause> clauses;
  bool is_flat = false;        ///< It is a constant unless it fires. A distance from a key is not.
  bool is_per_sample = false;  ///< One verdict on a whole sample, where a mask has one for each position.

  [[nodiscard]] bool is_count() const { return !partly.is_empty(); }
};

/// One result of one visit to a node, or an input. Together they form the graph with its calls and loops unrolled.
struct Signal {
  std::uint32_t id = 0;
  const Node* node = nullptr;  ///< Null for an input.
  const Value* value = nullptr;
  const Signal* parent = nullptr;  ///< The operand that it mainly comes from.
  std::uint32_t first_operand = 0;
  std::uint32_t operand_count = 0;

  // The way here, along the parents.
  const Value* input = nullptr;
  const Node* first_layer = nullptr;
  const Node* last_layer = nullptr;
  std::uint32_t layers = 0;
  float weights = 0;  ///< The parameters of those layers.
  float share = 1;    ///< Of the input's elements that it reads.
  float degree = 1;   ///< Of the power of the input that it grows with.
  float highs = 1;    ///< How many of the input's elements must be just so for it to be high.
  float lows = 1;
  bool is_pooled = false;  ///< Several elements have become one.
  bool is_patch = false;   ///< It reads only a small, fixed part of a picture.
  bool is_bent = false;    ///< It has passed a step or a saturating function.
  bool is_tested = false;  ///< Since the last layer it has passed a sharp test, and so is a decision.
  bool moves = false;      ///< A loop takes it from another position in each round.

  Line line;
  std::shared_ptr<const Lean> lean;

  [[nodiscard]] bool is_learned() const { return layers > 0; }
  [[nodiscard]] bool is_part() const { return share <= 0.75F; }
  [[nodiscard]] bool is_flat() const { return lean && lean->is_flat; }
  [[nodiscard]] bool is_dormant() const { return is_flat() && lean->fired.bits >= rare_bits; }
  /// A high power of the input, pooled, is next to nothing unless the input is extreme in just the right places.
  [[nodiscard]] bool surges() const { return !is_learned() && is_pooled && degree >= 6; }
};

/// The state of any value in the walk.
struct Operand {
  enum class Source : std::uint8_t { constant, size, counter, data };

  Source source = Source::constant;
  const Value* constant = nullptr;  ///< Whose elements it holds, if it is one.
  const Signal* signal = nullptr;   ///< If it is data.
};

}  // namespace onnxlint::gates
