#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>
#include "linter/finding/finding_record.h"
#include "linter/fix/draft.h"
#include "linter/platform/pending_file.h"
#include "linter/run/model_jobs.h"

namespace onnxlint {

/// Tells a sealed finding from the others of its model.
struct FindingName {
  std::string rule;
  std::string graph;
  std::string subject;
  std::string message;

  static FindingName of(const Finding& finding) {
    return {finding.rule, finding.location.graph, finding.subject, finding.message};
  }
  bool operator==(const FindingName&) const = default;
};

struct FixRequest {
  bool with_unsafe = false;
  std::optional<std::string> output;    ///< Where the fixed copy goes.
  FileVersion version;                  ///< Of the input, before it is loaded.
  std::vector<FindingRecord> recorded;  ///< The findings that are to be left alone, besides the allowed ones.
  std::optional<FindingName> only;      ///< If set, no other finding is fixed.
};

struct FixOutcome {
  std::vector<AppliedFix> applied;  ///< Empty if there is a failure.
  std::string preview;
  std::string failure;      ///< Complete, with the path. The original is then as it was.
  bool is_readable = true;  ///< If not, linting the input says why.
};

using FixJob = ModelJob<FixRequest, FixOutcome>;
/// It says what would change.
using Preview = std::string (*)(const Draft&);

/// The content of the model's file. Absent unless it is in ONNX's text syntax. Throws `IoError`.
std::optional<std::string> onnx_syntax_of(const Subject& subject);

/// With a `preview`, nothing is written.
FixOutcome fix_model(const Subject& subject, const FixRequest& request, Preview preview);

/// It writes the result.
extern const FixJob fix_job;

/// Fixes each input in a worker, as the request in its place says. Throws as `run_jobs` does.
std::vector<FixOutcome> fix_files(std::span<const Input> inputs, std::span<const FixRequest> requests,
                                  const RunSetup& run, const FixJob& job, const Watch& watch);

}  // namespace onnxlint
