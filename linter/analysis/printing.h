#pragma once

// Parts of a model in ONNX's text syntax, each on one line, with inferred types and without weights.

#include <string>

#include "linter/shapes/inference.h"

namespace onnxlint {

/// The name as the syntax needs it: in double quotes unless it is an identifier.
std::string identifier(std::string_view name);

/// `float[batch,3] x`, or just the name if nothing is known.
std::string print_value(const Value* value, const Inference& inference);
std::string print_declaration(const ValueInfo& declaration);
/// `axis = 1`. Long lists are cut short, and a subgraph is only named.
std::string print_attribute(const Attribute& attribute, const Model& model);
/// `float[2] {1, 2}`; the elements only if they are few.
std::string print_tensor(const Tensor& tensor, const Model& model);

/// `float[1,8] y = Gemm<transB = 1>(x, w)`, with the inputs' types too if `typed_inputs`.
std::string print_node(const Node& node, const Model& model, const Inference& inference, bool typed_inputs);

}  // namespace onnxlint
