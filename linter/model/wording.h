#pragma once

// How messages speak of the parts of a model. With these, `{}` formats a node, value or graph as a phrase.

#include <string>
#include <string_view>

#include "linter/model/graph.h"
#include "linter/text/phrases.h"

namespace onnxlint {

/// `Relu`, `com.microsoft.Attention`.
std::string qualified_name(const Operator& op);
std::string qualified_name(const Function& function);
/// The domain's name, with `ai.onnx` for the default.
std::string_view domain_name(std::string_view domain);

/// "`x`".
std::string in_words(const Value& value);
std::string in_words(const ValueInfo& info);
/// "`Relu`".
std::string in_words(const Operator& op);
/// "`Relu` node `act`", or "the `Relu` node that writes `y`".
std::string in_words(const Node& node);
/// "the main graph", "`then_branch` of `If` node `gate`", "function `my.Block`".
std::string in_words(const Graph& graph);
std::string in_words(const Function& function);

}  // namespace onnxlint
