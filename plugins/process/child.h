#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "linter/config/config.h"
#include "linter/platform/process.h"
#include "linter/progress/progress.h"

namespace onnxlint::plugins {

/// How to start a plugin's process.
struct Launch {
  Command command;
  std::string prologue;  ///< Sent before the protocol begins.
};

/// A process that is spoken to over its descriptor 3, and whose output goes to standard error. Neither it nor what it
/// starts outlives this object or this process. All of it throws `std::runtime_error` once the process cannot be
/// spoken to any further, with a clause: "its process crashed".
class Child {
 public:
  /// The time limit is for its whole life. The memory limit is for it, and for each process that it starts.
  Child(const Launch& launch, const Limits& limits);

  [[nodiscard]] const Limits& limits() const { return limits_; }
  /// Until the next call, waiting ends with `Cancelled` once `progress` is. It may be null.
  void work_for(const Progress* progress) { progress_ = progress; }

  /// If the process has gone, `read_line` says so.
  void write(std::string_view bytes);
  std::string read_line();
  std::string read_bytes(std::uint64_t count);
  /// For the end of an answer: its memory may have peaked since the last look.
  void check_peak_memory() const;

 private:
  /// False if the process has ended instead.
  bool await(Direction direction);
  void enforce_limits();
  void require_within_limit(std::uint64_t mebibytes) const;
  [[noreturn]] void fail_for_silence() const;

  Limits limits_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_measured_ = started_;
  Descriptor channel_;
  std::optional<Process> process_;
  const Progress* progress_ = nullptr;
  std::string received_;
  std::size_t taken_ = 0;
};

}  // namespace onnxlint::plugins
