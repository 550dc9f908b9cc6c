#pragma once

// The slow work. All of it may be done on any thread, and throws as `run_jobs` does.

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "linter/run/fix_files.h"
#include "server/index.h"
#include "server/python_lines.h"
#include "server/setup.h"

namespace onnxlint::server {

/// One version of a model.
struct Snapshot {
  std::shared_ptr<const Setup> setup;
  std::string path;
  std::optional<std::string> text;  ///< What an editor holds. Otherwise the file is read.
  std::string absence;              ///< As `Input::absence`.
  FileVersion version;
};

struct Linted {
  std::optional<FileReport> report;  ///< With the accepted findings. Absent if the file could not be read.
  std::string failure;
  std::vector<Problem> problems;
  std::vector<PythonLine> python;  ///< With absolute paths.
  Versions sources;                ///< Its external data and its Python files.
  std::string dump;                ///< Empty unless a problem is placed there.
};

Linted lint_snapshot(const Snapshot& snapshot, const std::stop_token& stop);

/// Of a file that is no model, the dump is a comment that says why.
Index index_snapshot(const Snapshot& snapshot, IndexRequest request, const std::stop_token& stop);

/// Applies one finding's fix, or else all safe ones. The file is changed only if the snapshot has no text; otherwise
/// the outcome's `preview` is the new text.
FixOutcome fix_snapshot(const Snapshot& snapshot, const std::optional<FindingName>& only, const std::stop_token& stop);

/// The stale entries of the configuration and the baseline, and the patterns that are misspelt.
struct Settled {
  std::vector<Problem> problems;
  std::vector<std::string> failures;
};

/// `reports` are by absolute path. `is_whole` says that they are those of all models in the workspace.
Settled settle_reports(const Setup& setup, const std::vector<std::pair<std::string, FileReport>>& reports,
                       bool is_whole);

}  // namespace onnxlint::server
