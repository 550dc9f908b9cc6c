#pragma once

#include "linter/engine/context.h"
#include "linter/shapes/fault.h"

namespace onnxlint {

/// A conversion to another float type may leave the `to` of a `Cast` as it was. If all else around such a node has
/// one type, this advises and offers to cast to that.
void offer_cast_type(Report& report, const Fault& fault, Context& context);

}  // namespace onnxlint
