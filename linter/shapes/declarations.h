#pragma once

#include <functional>
#include <list>
#include <unordered_map>
#include <vector>

#include "linter/model/name_map.h"
#include "linter/shapes/results.h"

namespace onnxlint {

/// Turns the types that a file declares into facts, and holds them against what is inferred.
class Declarations {
 public:
  /// With `as_loaded`, declarations are believed as ONNX Runtime believes them.
  Declarations(const Model& model, InferenceResults& results, bool as_loaded, std::function<void(Fault)> report)
      : model_(model), results_(results), as_loaded_(as_loaded), report_(std::move(report)) {}

  /// An input whose value nothing supplies. The main graph's inputs define the model's symbols.
  Facts of_input(const Graph& graph, const ValueInfo& input);
  Facts of_initializer(const Value& value);

  /// The facts to keep for a value. Inference outranks the declaration, which fills in only what is unknown.
  /// Symbols are compared only if the value `always_exists`: in a branch, the condition may fix them.
  Facts reconcile(const Value& value, Facts inferred, bool always_exists);

  /// With the sizes that the user gives for a node's result, where inference has none.
  Facts with_given_shape(const Value& value, Facts inferred);

  /// Checks the entries for values that have an earlier one, such as an input that is also an output.
  void check_further_entries(const Graph& graph);

  [[nodiscard]] std::vector<Contradiction> contradictions() const {
    return {contradictions_.begin(), contradictions_.end()};
  }

 private:
  Facts facts_of(const Type& type, const std::function<Expr(const Dim&, std::size_t axis)>& size_of);
  Facts facts_of(const Type& type);
  Expr input_symbol(const ValueInfo& input, const Dim& dim, std::size_t axis);
  /// Unknown unless the dimension bears the name of one of the inputs'.
  [[nodiscard]] Expr symbol_of(const Dim& dim) const;
  [[nodiscard]] bool is_displaced(std::span<const Dim> declared, Dims inferred, std::size_t axis) const;
  void check_further_entry(const Graph& graph, const ValueInfo& entry);
  [[nodiscard]] bool contradicts(const Dim& declared, const Expr& inferred, bool with_symbols) const;
  /// Returns whether the shapes agree.
  bool compare_shapes(const Graph& graph, const ValueInfo& declaration, const Facts& inferred, bool with_symbols);

  const Model& model_;
  InferenceResults& results_;
  bool as_loaded_;
  std::function<void(Fault)> report_;
  NameMap<Expr> given_by_name_;
  NameMap<std::size_t> symbol_numbers_;  // Counted from 1.
  std::list<Contradiction> contradictions_;
  std::unordered_map<const ValueInfo*, std::list<Contradiction>::iterator> contradicted_;
};

/// The facts of a constant.
Facts facts_of_tensor(const Tensor& tensor, Arena& arena);
Facts facts_of_tensor(const SparseTensor& tensor, Arena& arena);

}  // namespace onnxlint
