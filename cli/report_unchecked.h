#pragma once

#include "cli/commands.h"
#include "cli/terminal.h"
#include "linter/run/unchecked.h"

namespace onnxlint::cli {

/// Says on standard error why a job has no result. A file that is no model counts as a finding, as it does in `check`.
inline ExitCode report_unchecked(const Input& input, const Unchecked& failure, const RunSetup& run) {
  print_error(why_unchecked(input, failure, run));
  return std::holds_alternative<Unreadable>(failure) ? ExitCode::findings : ExitCode::trouble;
}

}  // namespace onnxlint::cli
