#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "linter/progress/progress.h"

namespace onnxlint {

enum class CauseOfDeath : std::uint8_t { unknown, signal, stack_overflow, exception, exit, time_limit, memory_limit };

/// How a job ended without a result.
struct Death {
  CauseOfDeath cause = CauseOfDeath::unknown;
  int code = 0;           ///< The signal, or the exit code.
  std::string exception;  ///< Its message.
  std::string activity;   ///< Empty if the worker had no chance to say.
  std::uint32_t node_id = 0;
  std::uint32_t node_offset = 0;  ///< Zero if it was at no node.
};

/// What a dying worker leaves in memory that it shares with its parent. It is filled in from the top, so a fault on
/// the way loses only what comes later.
struct LastWords {
  CauseOfDeath cause = CauseOfDeath::unknown;
  int signal = 0;
  std::array<char, 256> exception{};  ///< Both texts end with a zero.
  std::array<char, 96> activity{};
  std::uint32_t node_id = 0;
  std::uint32_t node_offset = 0;

  /// Only the first cause counts. It neither allocates nor locks.
  void note(CauseOfDeath first_cause, const Progress& progress);
  /// Likewise for the exception being handled.
  void note_exception(const Progress& progress);
  [[nodiscard]] Death read() const;
};

/// From now on a crash, an uncaught exception, a failed allocation or `Process::call_time` fills in `words` and ends
/// the process.
void record_death_in(LastWords& words, const Progress& progress);

/// The same for the exception being handled.
[[noreturn]] void die_of_exception();

}  // namespace onnxlint
