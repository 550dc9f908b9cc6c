#pragma once

// What `last_words.cpp` and each system do for each other. All but `catch_faults` may run inside a signal handler, so
// it neither allocates nor locks.

#include "linter/platform/last_words.h"

namespace onnxlint {

/// From now on a crash or `Process::call_time` calls `die`.
void catch_faults();
/// Leaves the last words.
[[noreturn]] void die(CauseOfDeath cause, int signal = 0);
[[noreturn]] void end_at_once();

}  // namespace onnxlint
