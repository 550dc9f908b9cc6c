#pragma once

// The commands' own kinds of job. Each is defined beside its command.

#include "cli/commands.h"
#include "cli/terminal.h"
#include "linter/run/unchecked.h"

namespace onnxlint::cli {

extern const JobKind& inventory_kind;
extern const JobKind& hash_kind;
extern const JobKind& preview_kind;
extern const JobKind& graph_kind;
extern const JobKind& precision_kind;
extern const JobKind& interface_kind;
extern const JobKind& held_file_kind;
extern const JobKind& matrix_kind;
extern const JobKind& fixture_kind;
extern const JobKind& view_kind;

inline std::vector<const JobKind*> own_jobs() {
  return {&inventory_kind, &hash_kind,    &preview_kind, &interface_kind, &held_file_kind,
          &matrix_kind,    &fixture_kind, &view_kind,    &precision_kind, &graph_kind};
}

/// What a command prints of one model.
struct Shown {
  std::string text;
  std::string size_failure;  ///< From `failure_at_given_sizes`.
};

/// What `targets` prints of one model.
struct ShownMatrix {
  Shown shown;
  bool fails_on_a_named_target = false;
};

/// Says on standard error if the model does not run at the given sizes, which counts as a finding.
inline ExitCode report_size_failure(const Input& input, const Shown& shown) {
  if (shown.size_failure.empty()) return ExitCode::clean;
  print_error(input.path + " " + shown.size_failure);
  return ExitCode::findings;
}

/// Says on standard error why a job has no result. A file that is no model counts as a finding, as it does in `check`.
inline ExitCode report_unchecked(const Input& input, const Unchecked& failure, const RunSetup& run) {
  print_error(why_unchecked(input, failure, run));
  return std::holds_alternative<Unreadable>(failure) ? ExitCode::findings : ExitCode::trouble;
}

}  // namespace onnxlint::cli
