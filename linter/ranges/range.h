#pragma once

#include <cstdint>

#include "linter/model/graph.h"
#include "linter/ranges/reals.h"

namespace onnxlint {

/// Why a value is taken to reach something, from the weakest reason to the strongest.
enum class Grounds : std::uint8_t {
  saturation,  ///< A bounded function, such as a sigmoid, gets there.
  stated,      ///< A constant, the type of an input or the contract says so.
  measured,
};

/// Values that do occur. Bounds grow looser with every layer and so prove no fault; these are the evidence.
struct Reached {
  Reals span;                     ///< Both ends occur, before rounding. Empty if nothing is known.
  const Value* origin = nullptr;  ///< The constant, input or bounded result that it goes back to.
  /// A bit for each varying source. Operands that share one may never be at their ends together, as in `p * (1 - p)`.
  std::uint32_t sources = 0;
  Grounds grounds = Grounds::stated;
  bool is_even = false;  ///< Every element gets there, so a part of the tensor does too.
  bool is_mask = false;  ///< It holds the huge number with which attention shuts a position out.

  explicit operator bool() const { return !span.is_empty(); }
};

/// What a value is when the inputs are all zeros: silence, a black image, an empty mask.
struct Blank {
  Reals span = Reals::everything();  ///< Before rounding.
  const Value* input = nullptr;      ///< One of the inputs that it then depends on.
  bool is_ordinary = true;           ///< All of those hold sound or pictures, for which zeros are no mistake.
};

/// How large the elements usually are, if weights and data are uncorrelated.
struct Typical {
  float size = 0;           ///< The root of the mean square; 0 if it is unknown.
  std::uint8_t layers = 0;  ///< How many the estimate has passed. Its error grows with each.
  bool is_guess = false;    ///< It takes an input of which nothing is said to have a size of 1.
};

/// How a value is tied to another, its base. Intervals alone forget this.
struct Kinship {
  enum class Form : std::uint8_t {
    none,
    magnitude,       ///< `abs(base)`.
    square,          ///< `base * base`.
    sum_of_squares,  ///< At least `base * base / divisor`, like a sum or mean of squares along `axes`.
    norm,            ///< At least `abs(base) / sqrt(divisor)`.
    inverse_norm,    ///< One over that.
    maximum,         ///< The largest of `base` along `axes`.
    ceiling,         ///< No less than that.
    peaks_at_zero,   ///< Each line along `axes` holds a 0, as `x - max(x)` does.
    peaks_at_one,    ///< `Exp` of that.
  };

  const Value* base = nullptr;
  float divisor = 1;
  std::uint16_t axes = 0;  ///< A bit for each axis of the base that was reduced.
  Form form = Form::none;
  bool lacks_axes = false;  ///< They were dropped, so it does not line up with the base until they are put back.
  bool is_root = false;     ///< Of a norm that was computed from squares, which may underflow.

  [[nodiscard]] bool is(Form wanted) const { return form == wanted && !lacks_axes; }
};

/// What kind of numbers a value holds. Each is false where it is not known.
struct Nature {
  bool is_whole = false;
  bool is_fraction = false;     ///< It means something between the whole numbers, as the result of `Tanh` does.
  bool is_probability = false;  ///< It is computed from nothing but probabilities and constants, by sums and scaling.
  bool is_position = false;     ///< It counts along an axis.
  bool grows = false;           ///< It has no bound but the length of the input, like a position or a running sum.
  bool is_signed = false;       ///< Ordinary data makes some of it negative, as after a normalisation.
  bool is_derived = false;      ///< It is a sum, a square or a layer's result, whose zeros and signs no caller chooses.
};

/// What is known of the elements of a tensor.
struct ValueRange {
  Reals bounds = Reals::everything();  ///< No element ever lies outside.
  Reached reach;
  Blank blank;
  Kinship kinship;
  Typical typical;
  Nature nature;
  bool is_constant = false;  ///< No input has a say in it.

  /// Nothing but the bounds.
  static ValueRange within(const Reals& bounds) { return {.bounds = bounds, .blank = {.span = bounds}}; }
  /// A number that the graph implies, or that an attribute holds.
  static ValueRange number(double number);

  [[nodiscard]] bool is_number() const { return bounds.is_point(); }
};

/// Of a tensor whose elements come from either.
ValueRange either_of(const ValueRange& a, const ValueRange& b);

/// The causes of a result that has the two as operands. Its span is left to the caller.
Reached joint_causes(const Reached& a, const Reached& b);
Blank joint_causes(const Blank& a, const Blank& b);

/// The bit in `Reached::sources` for variation that starts at this value.
inline std::uint32_t source_bit(const Value* value) { return value ? 1U << (value->id % 31U) : 1U << 31U; }

}  // namespace onnxlint
