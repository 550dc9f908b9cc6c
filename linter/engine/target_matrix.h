#pragma once

// Where one model runs.

#include <optional>
#include <string>
#include <vector>

#include "linter/engine/settings.h"
#include "linter/targets/partition.h"
#include "linter/targets/profile.h"

namespace onnxlint {
struct Model;
}

namespace onnxlint::targets {

struct Verdict {
  const Target* target = nullptr;
  Status status = Status::supported;
  bool is_certain = true;
  /// The first of the gravest findings, not yet printable. Its rule is empty if the model simply runs.
  Finding reason;
  std::size_t further_reasons = 0;     ///< That lead to the same status.
  std::optional<Partition> partition;  ///< If the target has a fallback, and the model does not fail on it.

  [[nodiscard]] bool fails() const { return status == Status::unsupported && is_certain; }
};

struct Matrix {
  std::vector<Verdict> verdicts;
  /// The first release of ONNX Runtime that nothing speaks against.
  std::optional<std::string> oldest_runtime;
};

/// The errors that the rules of `validity` find count against every target.
Matrix matrix_of(const Model& model, const Targets& targets, const Settings& validity, const Target& runtime);

}  // namespace onnxlint::targets
