#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint::plugins::protocol {

/// The analysed model as one line of JSON, and the parts that its numbers stand for. An analysis, so that all plugins
/// share it.
struct ModelMessage {
  explicit ModelMessage(Analyses& analyses);

  std::uint64_t serial;  ///< Differs from that of any other in this process, and from zero.
  std::vector<const Node*> nodes;
  std::vector<const Value*> values;
  std::vector<const Tensor*> tensors;
  std::string line;
};

}  // namespace onnxlint::plugins::protocol
