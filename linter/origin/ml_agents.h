#pragma once

// Unity ML-Agents exports a policy with constant outputs that describe it, and samples its actions in the graph.

#include <algorithm>
#include <string_view>

#include "linter/model/model.h"

namespace onnxlint::ml_agents {

/// Whether the model has the two outputs that Unity asks of every policy.
inline bool is_policy(const Model& model) {
  const auto has = [&](std::string_view name) {
    return std::ranges::find(model.graph->outputs, name, &ValueInfo::name) != model.graph->outputs.end();
  };
  return has("version_number") && has("memory_size");
}

/// Whether Unity reads this output of a policy as a description of it.
inline bool is_metadata(const ValueInfo& output) {
  return output.name == "version_number" || output.name == "memory_size" || output.name == "is_continuous_control" ||
         output.name.ends_with("action_output_shape");
}

}  // namespace onnxlint::ml_agents
