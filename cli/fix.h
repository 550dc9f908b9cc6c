#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/overwriting.h"
#include "cli/report_options.h"
#include "linter/baseline/baseline.h"
#include "linter/run/check_files.h"

namespace onnxlint::cli {

/// The part of `check` that mends models before they are linted.
class FixStage {
 public:
  void add_options(CommandLine& line);

  /// Throws `UserError` if the options do not fit these inputs and reports.
  void check_usage(std::span<const ReportRequest> reports, const RunFiles& read) const;

  /// Does what the options ask for, if anything, and says on standard error what it cannot. An input that was copied
  /// then stands for its copy. `--diff` takes standard output from `reports`. What `baseline` has, unless
  /// that is null, is left alone. Throws `UserError`.
  void run(std::vector<Input>& inputs, std::vector<ReportRequest>& reports, const RunSetup& setup,
           const Baseline* baseline, std::vector<std::string>& failures, Stopwatch& stopwatch);
  /// Adds the fixes to the reports of their files.
  void record_in(CheckResult& result);

  /// Under `--diff`, whether anything would change. That then decides the exit code.
  [[nodiscard]] std::optional<bool> would_change() const { return would_change_; }

 private:
  bool in_place_ = false;
  bool with_unsafe_ = false;
  bool shows_diff_ = false;
  std::optional<std::string> output_;
  std::optional<bool> would_change_;
  std::map<const Input*, std::vector<AppliedFix>> applied_;
};

}  // namespace onnxlint::cli
