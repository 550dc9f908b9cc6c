#pragma once

#include <exception>

namespace onnxlint {

/// The program was told to stop. Whoever catches this should end it by raising `signal` again.
struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

/// While one lives, SIGINT, SIGTERM and SIGHUP are only noted, so that destructors get to end and reap the workers.
class DeferredInterruption {
 public:
  DeferredInterruption();
  DeferredInterruption(const DeferredInterruption&) = delete;
  DeferredInterruption& operator=(const DeferredInterruption&) = delete;
  ~DeferredInterruption() { restore_signals(); }

  /// Throws `Interrupted` if a signal has come.
  static void check();
  /// Lets the signals act as they did before.
  static void restore_signals();
};

}  // namespace onnxlint
