#pragma once

// The proof that a dimension can be freed.

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "linter/edit/edits.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint {

/// How the inputs' dimensions pass through the main graph of a model that is edited, or supposed to be. Dimensions go
/// by their names.
class SampleFlow {
 public:
  SampleFlow(const Graph& graph, const Definitions& definitions, const Inference& inference);

  /// Whether the model runs at any size of the dimension, and each position along it gets the result that it would get
  /// alone: it is on just one axis of each value, every node keeps its positions apart, and its size enters no result.
  [[nodiscard]] bool is_free(const std::string& dimension) const { return !is_faulty_ && !bound_.contains(dimension); }
  /// Names each declared size that follows the dimension after it. `edits` are of a graph with the same entries.
  void redeclare(Edits& edits, const std::string& dimension) const;

 private:
  struct Declared {
    bool is_output = false;
    std::size_t entry = 0;
    std::size_t axis = 0;
    std::string size;
  };

  void list_declared(std::span<const ValueInfo> entries, bool are_outputs, const Inference& inference);

  bool is_faulty_ = false;
  std::unordered_set<std::string> bound_;
  std::unordered_map<std::string, std::vector<Declared>> declared_;
};

}  // namespace onnxlint
