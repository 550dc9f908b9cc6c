#pragma once

// Both throw `UserError`.

#include "plugins/process/field.h"
#include "plugins/process/protocol.h"

namespace onnxlint::plugins::protocol {

FixStep read_fix_step(const Json& json);
ShapeStep read_shape_step(const Json& json);

}  // namespace onnxlint::plugins::protocol
