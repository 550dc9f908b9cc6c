#pragma once

#include <memory>
#include <string>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint::plugins::protocol {

/// The analysed model as one line of JSON, and the parts that its numbers stand for. An analysis, so that all plugins
/// share it.
struct ModelMessage {
  explicit ModelMessage(Analyses& analyses);

  std::vector<const Node*> nodes;
  std::vector<const Value*> values;
  std::vector<const Tensor*> tensors;
  std::shared_ptr<const std::string> line;  ///< A weak pointer to it tells whether a process has had this very model.
};

}  // namespace onnxlint::plugins::protocol
