#pragma once

#include <functional>
#include <optional>

#include "linter/shapes/call.h"

namespace onnxlint {

/// What is known of the input at a position.
using InputFacts = std::function<const Facts&(std::size_t)>;

std::optional<Fault> check_input_types(const Node& node, const Schema& schema, const InputFacts& inputs);

/// Checks the inputs' types against the schema, and gives each output the type that the schema then implies.
std::optional<Fault> bind_types(Call& call);

/// Checks a type that an attribute or a declaration gave an output.
std::optional<Fault> check_output_type(const Call& call, std::size_t index, const Facts& facts);

}  // namespace onnxlint
