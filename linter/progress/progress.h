#pragma once

#include <atomic>

namespace onnxlint {

struct Node;

/// What this process is working on, so that a signal handler can say where an analysis died.
struct Progress {
  std::atomic<const char*> activity = "reading the file";  ///< A string literal or rule id.
  std::atomic<const Node*> node = nullptr;

  void begin(const char* new_activity) {
    activity.store(new_activity, std::memory_order_relaxed);
    reach(nullptr);
  }
  void reach(const Node* new_node) { node.store(new_node, std::memory_order_relaxed); }
};

inline constinit Progress progress;

}  // namespace onnxlint
