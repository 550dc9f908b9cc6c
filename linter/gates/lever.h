#pragma once

#include <optional>

#include "linter/gates/trace.h"

namespace onnxlint::gates {

/// A side path that narrows to one number for each sample, which is then only scaled and spread. This shape is common
/// to all detectors, also to those whose arithmetic hides how rarely they fire.
struct Lever {
  const Signal* verdict = nullptr;  ///< That number.
  const Value* key = nullptr;       ///< The first stored pattern that the path meets before it.
  const Value* payload = nullptr;   ///< The stored pattern that it is multiplied with.
  double gain = 1;                  ///< The most that it is multiplied by.
  bool is_bent = false;             ///< A step or a curve follows its last layer.
  /// It sets parts of the input against each other, and asks of every place or of any, not for a level.
  bool relates_parts = false;
};

/// Absent if what joins is more than a number for each sample.
std::optional<Lever> lever_of(const Join& join, const Trace& trace, const Gauge& gauge);

}  // namespace onnxlint::gates
