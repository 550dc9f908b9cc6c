#include "linter/model/wording.h"

namespace onnxlint {
namespace {

std::string qualify(std::string_view domain, std::string_view name, std::string_view overload) {
  return fmt::format("{}{}{}{}{}", domain, domain.empty() ? "" : ".", name, overload.empty() ? "" : ":", overload);
}

}  // namespace

std::string qualified_name(const Operator& op) { return qualify(op.domain, op.type, op.overload); }

std::string qualified_name(const Function& function) {
  return qualify(function.domain, function.name, function.overload);
}

std::string_view domain_name(std::string_view domain) { return domain.empty() ? "ai.onnx" : domain; }

std::string in_words(const Value& value) { return quote(value.name); }
std::string in_words(const ValueInfo& info) { return quote(info.name); }
std::string in_words(const Operator& op) { return quote(qualified_name(op)); }
std::string in_words(const Function& function) { return "function " + quote(qualified_name(function)); }

std::string in_words(const Node& node) {
  if (!node.name.empty()) return fmt::format("{} node {}", *node.op, quote(node.name));
  if (const Value* output = node.first_output()) return fmt::format("the {} node that writes {}", *node.op, *output);
  return fmt::format("an unnamed {} node", *node.op);
}

std::string in_words(const Graph& graph) {
  if (graph.owner) return fmt::format("{} of {}", quote(graph.attribute), *graph.owner);
  if (graph.function) return in_words(*graph.function);
  return graph.role == GraphRole::main ? "the main graph" : fmt::format("the training {} graph", graph.attribute);
}

}  // namespace onnxlint
