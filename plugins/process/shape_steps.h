#pragma once

// A shape function that runs in a plugin's process.

#include <span>
#include <string>

#include "linter/shapes/call.h"
#include "plugins/process/protocol.h"

namespace onnxlint::plugins::protocol {

/// `number` is the operator's position among those that the plugin declares.
std::string infer_request(std::size_t number, const Call& call);
/// Throws a `Fault`, or a `Violation`.
void take_shape_steps(std::span<const ShapeStep> steps, Call& call);

}  // namespace onnxlint::plugins::protocol
