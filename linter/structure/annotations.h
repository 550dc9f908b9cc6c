#pragma once

#include <string>
#include <unordered_set>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// The tensors that a `quantization_annotation` names. No node need read them, yet tools do.
class Annotations {
 public:
  explicit Annotations(Analyses& analyses);

  [[nodiscard]] bool names(const Value& value) const {
    return !names_.empty() && names_.contains(std::string(value.name));
  }

 private:
  std::unordered_set<std::string> names_;
};

}  // namespace onnxlint
