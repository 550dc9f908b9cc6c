#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "reporters/painter.h"
#include "reporters/reporter.h"

namespace onnxlint::reporters {

/// The totals of a run, and the words for them that reports share. All are printable.
struct Tally {
  struct Omitted {
    std::uint64_t files = 0;
    std::string first_path;  ///< Empty if the user chose to leave it out.
  };

  std::uint64_t files = 0;  ///< Models only.
  std::optional<std::size_t> unchanged;
  std::uint64_t errors = 0;
  std::uint64_t warnings = 0;
  std::uint64_t notes = 0;
  std::uint64_t failing = 0;  ///< The findings at or above their file's `fail-on`.
  std::uint64_t allowed = 0;
  std::uint64_t baselined = 0;
  std::uint64_t fixed = 0;
  std::uint64_t fixable = 0;
  std::uint64_t unsafely_fixable = 0;
  std::uint64_t incomplete_files = 0;
  std::uint64_t failures = 0;
  std::map<std::string, Omitted> skipped;  ///< By the words for what was not checked.
  bool falls_short = false;                ///< Some of that was not the user's choice.
  std::set<std::string> rules_off;         ///< The default rules that are off for any model.
  bool are_off_everywhere = true;
  std::string config;
  bool complete = false;  ///< There was a model, and every analysis ran to its end.

  /// "1 error and 2 notes (3 allowed, 4 in the baseline)".
  [[nodiscard]] std::string counts(Painter painter = {}) const;
  /// "Linted 2 files: ", the counts and the `rules_remark`, without a closing stop. Not if it `lacks_models`.
  [[nodiscard]] std::string summary(Painter painter = {}) const;
  [[nodiscard]] bool lacks_models() const { return files == 0 && !unchanged; }
  /// "3 default rules are off"; empty if none is.
  [[nodiscard]] std::string rules_remark() const;
  /// "read the configuration `a.toml`; 3 default rules are off", for reports without a summary. It needs a `config`.
  [[nodiscard]] std::string config_remark() const;
  /// Why the run passes or fails, if its errors and warnings alone suggest the opposite.
  [[nodiscard]] std::string threshold_remark() const;
  /// "Fixed 2 findings." and "1 can be fixed with `--fix`.", as far as they apply.
  [[nodiscard]] std::vector<std::string> fix_remarks() const;
  /// "not checked in 2 files: weights", for each check that was not made.
  [[nodiscard]] std::vector<std::string> omissions() const;
  /// "the run is incomplete: 1 path could not be checked"; empty if it is complete.
  [[nodiscard]] std::string gaps() const;
};

Tally tally(const Run& run);
Tally tally(const FileReport& file);

/// The failures, or else "no model was linted" if that is so. Not yet printable.
std::vector<std::string> run_errors(const Run& run);

/// The `check` of each of the file's omissions, once.
std::vector<std::string> skipped_checks(const FileReport& file);

/// "3 findings are in the baseline".
std::string baseline_remark(std::uint64_t baselined);

}  // namespace onnxlint::reporters
