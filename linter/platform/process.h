#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "linter/platform/descriptor.h"

namespace onnxlint {

using ProcessId = int;

struct Command {
  std::vector<std::string> arguments;                          ///< The first is looked for on the PATH.
  std::vector<std::pair<std::string, std::string>> variables;  ///< Set unless the user has.
};

/// What a new process is connected to. It has no input.
struct Wiring {
  Handle output = standard_error;  ///< By default, what it prints cannot get into a report.
  Handle errors = standard_error;
  std::vector<Handle> inherited;  ///< It has these under the same numbers.
  /// If set, it is a guest: it has this as its descriptor 3 and inherits nothing else, and what it starts ends with it.
  Handle guest_channel = no_handle;
};

struct Ending {
  bool is_by_signal = false;
  int code = 0;  ///< The signal or, on Windows, the status of the exception; or the exit code.

  [[nodiscard]] bool is_success() const { return !is_by_signal && code == 0; }
};

/// A child process. It outlives neither this object nor this process.
class Process {
 public:
  /// Throws `IoError` if it cannot be started.
  Process(const Command& command, const Wiring& wiring);
  /// A copy of this process, which must have no other thread, that calls `body`. That must not return. Throws
  /// `IoError`, as a system without `fork` always does.
  explicit Process(const std::function<void()>& body);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// How it ended, if it has.
  [[nodiscard]] std::optional<Ending> ending() const;
  [[nodiscard]] Ending wait() const;
  /// Makes a worker leave its last words and end.
  void call_time() const;
  void kill() const;

  /// The most MiB that it has held in memory at any time.
  [[nodiscard]] std::uint64_t peak_memory() const;
  /// The same for the largest of a guest and all that it has started. This takes longer.
  [[nodiscard]] std::uint64_t peak_memory_of_family() const;

 private:
  ProcessId id_ = 0;
  bool is_guest_ = false;
  std::shared_ptr<void> handle_;  // On Windows.
  std::shared_ptr<void> tie_;     // What ends it if this process is killed.
};

/// "signal 11: Segmentation fault".
std::string signal_in_words(int signal);
/// Whether the signal ends a process with no chance to act.
bool is_kill(int signal);
/// Whether it comes from a user or the system, and not from a fault of the process.
bool is_from_outside(int signal);

/// Ends this process without tearing down libonnx and protobuf, but with LeakSanitizer's check. Flushes nothing.
[[noreturn]] void exit_quickly(int code);

}  // namespace onnxlint
