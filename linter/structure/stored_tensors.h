#pragma once

#include <span>
#include <string>
#include <vector>

#include "linter/structure/analyses.h"
#include "linter/structure/site.h"

namespace onnxlint {

/// An initializer or a tensor in an attribute. Exactly one of `dense` and `sparse` is set.
struct StoredTensor {
  const Tensor* dense = nullptr;
  const SparseTensor* sparse = nullptr;
  const Graph* graph = nullptr;
  const Node* holder = nullptr;          ///< Null for an initializer and for a function's default attribute.
  const Attribute* attribute = nullptr;  ///< Null for an initializer.
  const Value* value = nullptr;          ///< What it defines, as an initializer or in a `Constant` node.
  bool is_read = false;                  ///< ONNX Runtime reads its elements. It drops a constant that nothing uses.
  bool is_checked = false;               ///< ONNX Runtime hands it to `onnx.checker`, used or not.

  [[nodiscard]] Site site() const;
};

/// "initializer `w`", "attribute `value` of `Constant` node `k`".
std::string in_words(const StoredTensor& tensor);

/// The bytes of a value's initializer; 0 if it has none.
inline std::uint64_t stored_size(const Value& value) {
  if (value.initializer) return value.initializer->stored_size();
  return value.sparse_initializer() ? value.sparse_initializer()->stored_size() : 0;
}

/// Every tensor of the model, and what a runtime does with it.
class StoredTensors {
 public:
  explicit StoredTensors(Analyses& analyses);

  [[nodiscard]] std::span<const StoredTensor> all() const { return tensors_; }

 private:
  void add_attribute(const StoredTensor& stored);

  std::vector<StoredTensor> tensors_;
};

}  // namespace onnxlint
