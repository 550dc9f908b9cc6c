#pragma once

#include <vector>

#include "linter/ops/definition.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// What defines each operator that the model uses.
class Definitions {
 public:
  /// The nodes that call one operator under one opset.
  struct Usage {
    const Node* first = nullptr;  ///< The one with the least label, so that node order does not change the choice.
    std::size_t count = 0;
  };

  explicit Definitions(Analyses& analyses);

  [[nodiscard]] const Definition& of(const Operator& op) const { return definitions_[op.id]; }
  [[nodiscard]] const Definition& of(const Node& node) const { return of(*node.op); }
  /// One entry for each operator that has the standing. Its nodes in the main graph and in functions count together.
  [[nodiscard]] std::vector<Usage> usages(Standing standing) const;

  /// The function that the node runs, if it runs one of the model's own.
  [[nodiscard]] const Function* callee(const Node& node) const {
    return of(node).standing == Standing::local_function ? node.op->function : nullptr;
  }

  /// The opset that introduced the form of the operator that applies; 0 if there is no schema.
  [[nodiscard]] std::int64_t version(const Node& node) const { return of(node).schema ? of(node).schema->since : 0; }

  /// An attribute, with the specification's default applied. Absent too if it refers to a function's attribute.
  [[nodiscard]] std::optional<std::int64_t> integer(const Node& node, std::string_view name) const;
  [[nodiscard]] std::optional<std::string_view> string(const Node& node, std::string_view name) const;

 private:
  const Model& model_;
  std::vector<Definition> definitions_;
};

}  // namespace onnxlint
