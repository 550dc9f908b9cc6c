#pragma once
// What the operations do to data. None of it looks at a model.

#include "linter/conditions/term.h"

namespace onnxlint::conditions {

/// A list is true if one of its items is.
Truth truth_of(const Datum& datum);

/// The one comparison. Lists are equal as wholes, things of two kinds are never equal, and only numbers are ordered.
Truth compare(Operation relation, const Datum& a, const Datum& b);

/// For any operation from `item` on.
Datum calculate(Operation operation, std::span<const Datum> operands);

}  // namespace onnxlint::conditions
