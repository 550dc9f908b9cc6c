#pragma once

// `--timings`.

#include "cli/command_line.h"
#include "linter/progress/stopwatch.h"

namespace onnxlint::cli {

void add_timings_option(CommandLine& line, bool& is_wanted);
/// It runs only if that is wanted.
Stopwatch start_timings(bool is_wanted);
/// Writes the tables to standard error, if it is running.
void print_timings(Stopwatch& stopwatch);

}  // namespace onnxlint::cli
