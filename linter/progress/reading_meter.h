#pragma once

#include <atomic>
#include <cstdint>

namespace onnxlint {

/// How far the reading of one model's weights has come. A worker shares it with its parent, which draws the progress
/// bar from it and stops the clock of the time limit while it moves.
struct ReadingMeter {
  std::atomic<std::uint64_t> done = 0;
  std::atomic<std::uint64_t> total = 0;
  /// A few times the size of the files. Tensors that overlap can ask for far more reading, which the time limit must
  /// end.
  std::atomic<std::uint64_t> allowance = 0;
  unsigned threads = 1;  ///< The most that may read at once.

  void reset() { done = total = allowance = 0; }
};

/// From now on this process reports to `meter`.
void report_reading_to(ReadingMeter& meter);
ReadingMeter& reading_meter();

}  // namespace onnxlint
