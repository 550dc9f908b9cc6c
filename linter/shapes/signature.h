#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linter/ops/schema.h"
#include "linter/shapes/fault.h"

namespace onnxlint {

/// Whatever its operator, a node needs an input or an output.
std::optional<Fault> check_connected(const Node& node);

/// Whether nobody can tell what the attribute means. `invalid-attribute` says why.
bool is_malformed(const Attribute& attribute);

/// Holds a node's inputs, outputs and `attributes` against its schema. If another version of the operator explains
/// the node, the one fault is that the opset is wrong.
std::vector<Fault> check_signature(const Node& node, std::span<const Attribute> attributes, const Schema& schema);

/// Where a schema holds: "at opset 13", "in ONNX Runtime".
std::string schema_scope(const Node& node, const Schema& schema);

/// "export again at opset 13 or later, ...": how to get from the model's opset to one of `versions`.
std::string opset_advice(const std::vector<const Schema*>& versions);

}  // namespace onnxlint
