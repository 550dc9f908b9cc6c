#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "linter/diff/model_diff.h"
#include "linter/git/revision.h"
#include "linter/workers/run_setup.h"

namespace onnxlint {

struct DiffResult {
  std::vector<ModelDiff> models;  ///< Sorted by path.
  std::vector<std::string> failures;
  std::vector<std::string> caveats;  ///< What the reader should know, though the comparison was made.
  std::optional<git::BaseCommit> base;
  std::string config;         ///< The path of the configuration that was read; empty if there is none.
  std::size_t unchanged = 0;  ///< Models that Git says are as they were.
  bool new_findings_fail = false;
};

struct DiffRequest {
  const Rule& breaking;  ///< The rule that breaking changes are reported as.
  /// Each must fit one of the models. They take the place of `RunSetup::sizes`, which must fit all and so be empty.
  GivenSizes sizes;
  bool new_findings_fail = false;
  /// If set: the findings that a baseline accepts in the model at an absolute path.
  std::function<std::vector<FindingRecord>(const std::string&)> baseline;
};

// Both throw `UserError` or `Interrupted`.

/// Both are linted with the settings of the new path, so that only the models differ.
DiffResult diff_files(const std::string& old_path, const std::string& new_path, const RunSetup& run,
                      const DiffRequest& request);

/// Compares the models at or under `paths`, which may have been deleted, with what they were at the revision.
DiffResult diff_with_revision(const std::vector<std::string>& paths, const git::Revision& revision, const RunSetup& run,
                              const DiffRequest& request);

}  // namespace onnxlint
