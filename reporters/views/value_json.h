#pragma once

#include "linter/shapes/inference.h"
#include "linter/text/json_writer.h"

namespace onnxlint::views {

/// Writes `name`, `type` and `shape` into the open object. A size is a number, an expression, or null if unknown;
/// the shape is null if the rank is unknown or the value is no tensor.
void write_value_members(JsonWriter& json, const Value& value, const Inference& inference);

}  // namespace onnxlint::views
