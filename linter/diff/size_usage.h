#pragma once

#include <span>
#include <string>
#include <vector>

#include "linter/diff/size_fit.h"

namespace onnxlint {

/// Finds the sizes on the command line that no model takes, which are a slip and no change.
class SizeUsage {
 public:
  explicit SizeUsage(const GivenSizes& wanted);

  /// `label` names the model in a message.
  void note(const std::string& label, const SizeFit& fit);

  /// Throws `UserError`, with what the models have. `others` are read only if those noted so far leave a size over.
  void check(std::span<const Input> others, const RunSetup& run);

 private:
  struct Untaken {
    std::string flag;
    std::vector<std::string> reasons;
  };

  const GivenSizes& wanted_;
  std::vector<Untaken> untaken_;
};

}  // namespace onnxlint
