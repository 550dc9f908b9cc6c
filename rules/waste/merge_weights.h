#pragma once

#include <span>

#include "linter/engine/context.h"
#include "linter/structure/stored_tensors.h"

namespace onnxlint {

/// `twins` have the same hash. Offers to keep one of those that have the same graph and shape, and belong to no
/// interface. The fix compares their bytes, since a hash can be made to agree.
void offer_merge(Report& report, std::span<const StoredTensor* const> twins, Context& context);

}  // namespace onnxlint
