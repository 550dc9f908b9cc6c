#pragma once

#include <map>
#include <unordered_map>
#include <utility>

#include "linter/finding/finding.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// Tells `fc0` from `fc2`, and `onnx::MatMul_481` from `onnx::MatMul_483`, in a way that outlives a renumbering.
class Namesakes {
 public:
  explicit Namesakes(Analyses& /*analyses*/) {}

  /// Its place, in the order of the nodes, among the values of its graph that the same operator writes (or, of
  /// initializers, first reads) and whose names differ only in counters. None if there is no other.
  [[nodiscard]] Ordinal of(const Value& value) const;

 private:
  using Ordinals = std::unordered_map<const Value*, Ordinal>;

  // Filled on demand, since few operators have a finding.
  mutable std::map<std::pair<const Graph*, const Operator*>, Ordinals> by_operator_;
};

}  // namespace onnxlint
