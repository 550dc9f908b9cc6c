#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "linter/model/model.h"

namespace onnxlint::views {

/// The counts of a model's operators and tensors, with subgraphs and each function's body once.
struct Census {
  struct OperatorCount {
    std::string name;
    std::uint64_t count = 0;
  };
  struct NamedTensor {
    std::string_view name;  ///< Of the initializer, or of the output of the node that holds it.
    const Tensor* tensor = nullptr;
  };

  explicit Census(const Model& model);

  std::vector<OperatorCount> operators;  ///< The commonest first.
  std::vector<NamedTensor> largest;      ///< The largest first.
  std::uint64_t tensor_count = 0;        ///< Initializers, and tensors in attributes.
  std::uint64_t parameters = 0;          ///< The numbers that they hold.
  std::uint64_t tensor_bytes = 0;
  std::uint64_t external_bytes = 0;
};

}  // namespace onnxlint::views
