#pragma once

#include "linter/engine/context.h"
#include "linter/shapes/fault.h"

namespace onnxlint::rules {

/// Offers to turn a node's attributes of an older opset into the inputs that they have become, unless that would hide
/// that another node has changed its meaning since then.
void offer_inputs(Report& report, const Fault& fault, Context& context);

}  // namespace onnxlint::rules
