#pragma once

// What one node does with a NaN or an infinity.

#include <cstdint>

#include "linter/engine/context.h"

namespace onnxlint::rules {

enum class NonFinite : std::uint8_t { nan, positive, negative };

/// How much of a constant it takes up.
enum class Spread : std::uint8_t {
  mask,   ///< A part, as in a mask.
  stray,  ///< A few places among learned values.
  whole,
};

/// The form in which a value holds it.
struct Taint {
  NonFinite kind = NonFinite::nan;
  Spread spread = Spread::mask;
  bool was_added = false;      ///< It is now part of an activation, as a mask is.
  bool was_looked_up = false;  ///< It is in a table that an input indexes.

  bool operator==(const Taint&) const = default;
};

enum class Effect : std::uint8_t { deliberate, unknown, harms, passes, negates, adds };

Effect effect_of(const Use& use, const Taint& taint, Context& context);
/// Of the outputs of a node that passes, negates or adds.
Taint taint_after(const Node& node, Effect effect, Taint taint, Context& context);

}  // namespace onnxlint::rules
