#pragma once

// Holds a node against the forms that one of ONNX Runtime's own operators has had.

#include <optional>
#include <span>
#include <vector>

#include "linter/ops/runtime_operators.h"
#include "linter/shapes/type_constraints.h"

namespace onnxlint {

/// Holds the import of `com.microsoft` against the one opset that the domain has.
std::optional<Fault> check_runtime_import(const Model& model);

/// Why the releases that have this form refuse the node; empty if they take it.
std::vector<Fault> refusals(const RuntimeOperator& form, const Node& node, std::span<const Attribute> attributes,
                            const InputFacts& inputs);

/// The newest form that the node fits or, if it fits none, that it comes nearest to. So a fault that this schema shows
/// is one that no release lets pass.
const Schema& nearest_runtime_schema(const Call& call);

}  // namespace onnxlint
