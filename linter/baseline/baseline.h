#pragma once

#include <map>
#include <string>
#include <vector>

#include "linter/baseline/baseline_file.h"
#include "linter/baseline/coverage.h"

namespace onnxlint {

/// Findings that were there before, and that do not fail a run.
class Baseline {
 public:
  /// One with no entries yet, to be kept in `file`.
  explicit Baseline(const std::string& file);
  /// Throws `UserError`.
  static Baseline read(const std::string& file);

  /// From the working directory.
  [[nodiscard]] const std::string& file() const { return file_; }

  /// Drops the findings that it has, and counts them in their files.
  void apply(CheckResult& result, const Catalogue& catalogue);

  struct Recorded {
    std::vector<FindingRecord> findings;
    std::vector<std::size_t> entries;  ///< Where each of those stands in the baseline.
  };
  /// What `apply` would accept in one model.
  [[nodiscard]] Recorded recorded_for(const Input& input, const Catalogue& catalogue) const;

  struct Stale {
    const BaselineEntry* entry = nullptr;
    bool is_model_gone = false;
  };
  /// After `apply`: the entries that the run has shown to be of no more use.
  [[nodiscard]] std::vector<Stale> stale(const Coverage& coverage) const;

  struct Update {
    std::vector<BaselineEntry> entries;
    std::size_t added = 0;
    std::size_t dropped = 0;
  };
  /// Its entries once it has taken in `result`. Those that the run says nothing about stay.
  [[nodiscard]] Update updated(CheckResult& result, const Catalogue& catalogue, const Coverage& coverage);

 private:
  [[nodiscard]] std::string key_of(const Input& input) const;

  std::string file_;
  std::string folder_;
  std::vector<BaselineEntry> entries_;
  std::map<std::string, std::vector<std::size_t>> entries_by_path_;
  std::vector<bool> is_used_;
};

}  // namespace onnxlint
