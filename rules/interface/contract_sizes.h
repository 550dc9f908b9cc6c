#pragma once

#include <map>
#include <string>

#include "linter/engine/context.h"
#include "linter/interface/output_sizes.h"
#include "linter/shapes/inference.h"

namespace onnxlint::rules {

/// Holds the names and expressions in a contract's outputs against what the graph computes from its inputs.
class ContractSizes {
 public:
  explicit ContractSizes(Context& context);

  struct Verdict {
    SizeComparison::Outcome outcome = SizeComparison::Outcome::same;
    std::string reason;  ///< Unless they are the same.
  };
  /// The output must have the rank that the contract states, or an unknown one.
  [[nodiscard]] Verdict judge(const ValueInfo& output, std::size_t axis, const ExpectedDim& wanted) const;
  /// As it is judged: each size as inferred, or else as declared.
  [[nodiscard]] std::string type_of(const ValueInfo& output) const { return outputs_.at(output.name)->type(); }

 private:
  OutputSizes::Calls name_inputs(const Contract& contract);
  void name_free_sizes(const Contract& contract);
  [[nodiscard]] Expr inferred(const ValueInfo& output, std::size_t axis) const;
  [[nodiscard]] Verdict compare(const Formula& expected, const Axis& actual, const std::string& text) const;

  const Graph& graph_;
  const Inference& inference_;
  Interface interface_;
  std::map<std::string_view, const Port*> outputs_;
  SizeNames names_;
  // The sizes that no input names, such as a number of boxes, by where each first occurs.
  std::map<std::string_view, std::pair<const ValueInfo*, std::size_t>> free_sizes_;
  OutputSizes sizes_;
};

}  // namespace onnxlint::rules
