#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>

#include "linter/model/model.h"

namespace onnxlint {

/// How many parameters each tensor holds: its elements or, if a node reads it as packed bytes, the numbers in those.
class ParameterCounts {
 public:
  explicit ParameterCounts(const Model& model);

  [[nodiscard]] std::uint64_t of(const Tensor& tensor) const;
  /// Of all initializers and tensors in attributes. It stops at the largest number that it can hold.
  [[nodiscard]] std::uint64_t total() const;

 private:
  const Model& model_;
  std::unordered_map<const Tensor*, std::uint64_t> packed_;
};

/// The width of a weight in `layer`, such as `fc1`, of a `QMoE` with these attributes.
std::int64_t expert_weight_bits(std::span<const Attribute> attributes, std::string_view layer);

}  // namespace onnxlint
