#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linter/interface/input_samples.h"
#include "linter/interface/interface.h"

namespace onnxlint {

/// Holds the sizes of a model's outputs against those that callers count on, from a contract or an older model.
class OutputSizes {
 public:
  /// What callers know of the inputs' dynamic axes.
  struct Calls {
    std::vector<std::string> axis_names;
    std::vector<Equation> equations;
  };

  /// `axes` has each of the model's dynamic axes in the terms of `calls`, or unknown if callers lack it.
  OutputSizes(Calls calls, const Interface& model, std::vector<Formula> axes);

  /// `expected` is in the callers' terms, and `actual` in the model's.
  [[nodiscard]] SizeComparison compare(const Formula& expected, const Formula& actual) const;
  /// "if `batch` is 3 and `seq` is 5", of the axes that the two depend on.
  [[nodiscard]] std::string example_text(const SizeComparison& comparison, const Formula& expected,
                                         const Formula& actual) const;

 private:
  std::vector<std::string> axis_names_;
  std::vector<Formula> axes_;
  std::vector<Equation> equations_;
  std::vector<Equation> with_conflated_;  // Empty unless the model gives two axes of an input one name.
  // Most sizes are written as expected, and need no samples.
  mutable std::optional<InputSamples> samples_;
  mutable std::optional<InputSamples> conflated_samples_;
};

}  // namespace onnxlint
