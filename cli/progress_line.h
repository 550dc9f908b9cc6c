#pragma once

#include <chrono>
#include <cstddef>

#include "linter/workers/job.h"

namespace onnxlint::cli {

/// A count of finished files, with a bar for large weights, that rewrites itself on a terminal once a run has lasted
/// long enough to wonder about. It is wiped when this object goes.
class ProgressLine {
 public:
  ProgressLine(Handle terminal, std::size_t total);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(const RunProgress& done, std::chrono::steady_clock::time_point now = std::chrono::steady_clock::now());
  /// Shows the jobs here, if this is a terminal that can.
  Watch watch(Stopwatch* stopwatch = nullptr);

 private:
  Handle terminal_;
  std::size_t total_;
  std::chrono::steady_clock::time_point next_update_;
  bool is_shown_ = false;
};

}  // namespace onnxlint::cli
