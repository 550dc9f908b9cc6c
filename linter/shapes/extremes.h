#pragma once

// Follows the ends of `arange(length)` to the table that it indexes, however long it is.

#include "linter/shapes/call.h"

namespace onnxlint {

inline bool is_index_type(ElementType element) {
  return element == ElementType::int64 || element == ElementType::int32;
}

/// Gives the first output its `Extremes`, if they follow from those of the inputs.
void follow_extremes(Call& call);

}  // namespace onnxlint
