#pragma once

#include <set>
#include <string>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// The tensors that a `quantization_annotation` names. No node need read them, yet tools do.
class Annotations {
 public:
  explicit Annotations(Analyses& analyses);

  [[nodiscard]] bool names(const Value& value) const { return names_.contains(value.name); }

 private:
  std::set<std::string, std::less<>> names_;
};

}  // namespace onnxlint
