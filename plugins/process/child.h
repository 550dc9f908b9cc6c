#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "linter/config/config.h"
#include "linter/platform/descriptor.h"

namespace onnxlint::plugins {

/// How to start a plugin's process.
struct Launch {
  std::vector<std::string> arguments;
  std::vector<std::pair<std::string, std::string>> variables;  ///< Set unless the user has.
  std::string prologue;                                        ///< Sent before the protocol begins.
};

/// A process cannot be spoken to any further. The message is a clause: "its process crashed".
class ChildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A process that is spoken to over its descriptor 3, and whose output goes to standard error. Neither it nor what it
/// starts outlives this object or this process. All of it throws `ChildError`.
class Child {
 public:
  /// The time limit is for its whole life. The memory limit is for it, and for each process that it starts.
  Child(const Launch& launch, const Limits& limits);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// If the process has gone, `read_line` says so.
  void write(std::string_view bytes);
  std::string read_line();
  /// For the end of an answer: its memory may have peaked since the last look.
  void check_peak_memory() const;

 private:
  void start(const Launch& launch);
  /// False if the process has ended instead.
  bool await(short event);
  void enforce_limits();
  void require_within_limit(std::uint64_t mebibytes) const;
  /// How it ended, if it has.
  [[nodiscard]] std::optional<std::string> fate() const;
  [[noreturn]] void fail_for_silence() const;

  Limits limits_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_measured_ = started_;
  Descriptor channel_;
  Descriptor lifeline_;
  pid_t process_ = 0;
  std::string received_;
  std::size_t taken_ = 0;
};

}  // namespace onnxlint::plugins
