#pragma once

#include <exception>

namespace onnxlint {

/// The program was told to stop. Whoever catches this should call `end_process`.
struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  /// A shell stops its loop only if the signal itself ends us.
  void end_process() const;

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
