#include "linter/structure/definitions.h"

#include "linter/text/mapped.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace onnxlint {

Definitions::Definitions(Analyses& analyses)
    : model_(analyses.model()),
      definitions_(mapped(model_.operators, [](const Operator* op) { return definition_of(*op); })) {}

std::vector<Definitions::Usage> Definitions::usages(Standing standing) const {
  if (std::ranges::find(definitions_, standing, &Definition::standing) == definitions_.end()) return {};
  // A node outside functions is preferred: it is certain to be loaded.
  const auto rank = [](const Node& node) { return std::pair(node.graph->function != nullptr, node.label()); };
  std::map<std::tuple<std::string_view, std::string_view, std::optional<std::int64_t>>, Usage> by_operator;
  for (const Graph* graph : model_.graphs) {
    for (const Node& node : graph->nodes) {
      if (of(node).standing != standing) continue;
      Usage& usage = by_operator[{node.op->domain, node.op->type, node.op->opset}];
      if (++usage.count == 1 || rank(node) < rank(*usage.first)) usage.first = &node;
    }
  }
  return mapped(by_operator, [](const auto& entry) { return entry.second; });
}

std::optional<std::int64_t> Definitions::integer(const Node& node, std::string_view name) const {
  const Attribute* attribute = attribute_or_default(node, of(node).schema, name);
  return attribute ? attribute->integer() : std::nullopt;
}

std::optional<std::string_view> Definitions::string(const Node& node, std::string_view name) const {
  const Attribute* attribute = attribute_or_default(node, of(node).schema, name);
  return attribute ? attribute->string() : std::nullopt;
}

}  // namespace onnxlint
