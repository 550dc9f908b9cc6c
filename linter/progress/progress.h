#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

#include "linter/progress/stopwatch.h"

namespace onnxlint {

/// The caller no longer wants the result. No rule may catch this.
struct Cancelled : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "the work was cancelled"; }
};

/// How far the reading of one model's weights has come. A worker shares it with its parent, which draws the progress
/// bar from it and stops the clock of the time limit while it moves.
struct ReadingMeter {
  std::atomic<std::uint64_t> done = 0;
  std::atomic<std::uint64_t> total = 0;
  /// A few times the size of the files. Tensors that overlap can ask for far more reading, which the time limit must
  /// end.
  std::atomic<std::uint64_t> allowance = 0;

  void reset() { done = total = allowance = 0; }
};

/// Where one job has got to, so that a signal handler can say where it died, and what the job may use. Each step that
/// is noted here throws `Cancelled` once `is_cancelled` is set.
struct Progress {
  std::atomic<const char*> activity = "reading the file";  ///< A string literal or rule id.
  std::atomic<std::uint32_t> node_id = 0;
  std::atomic<std::uint32_t> node_offset = 0;  ///< Zero if it is at no node.
  std::atomic<bool> is_cancelled = false;
  ReadingMeter unshared_reading;
  ReadingMeter* reading = &unshared_reading;
  Stopwatch stopwatch;
  unsigned threads = 1;         ///< The most that may read weights at once.
  std::uint64_t mebibytes = 0;  ///< What a plugin's process may hold; 0 for any amount.

  void stop_if_cancelled() const {
    if (is_cancelled.load(std::memory_order_relaxed)) throw Cancelled();
  }

  void begin(const char* new_activity) {
    activity.store(new_activity, std::memory_order_relaxed);
    node_offset.store(0, std::memory_order_relaxed);
    stop_if_cancelled();
  }

  template <class Node>
  void reach(const Node& node) {
    node_id.store(node.id, std::memory_order_relaxed);
    node_offset.store(node.place.offset, std::memory_order_relaxed);
    stop_if_cancelled();
  }

  /// From any thread.
  void count_read(std::uint64_t bytes) const {
    reading->done.fetch_add(bytes, std::memory_order_relaxed);
    stop_if_cancelled();
  }
};

}  // namespace onnxlint
