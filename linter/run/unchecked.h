#pragma once

// The findings for a file that was not checked.

#include "linter/finding/finding.h"
#include "linter/run/model_jobs.h"

namespace onnxlint {

/// A finding of a rule that the run itself reports, still without its words.
Finding blank_finding(const Rule& rule);

/// "crashed (signal 11: Segmentation fault)", "reached the time limit of 60 s".
std::string what_happened(const Death& death, const Limits& limits);

/// `failure` is `Unreadable` or `Stopped`.
Finding finding_for(const Unchecked& failure, const RunSetup& run);

/// Why a job has no result, in one line that starts with the path.
std::string why_unchecked(const Input& input, const Unchecked& failure, const RunSetup& run);

}  // namespace onnxlint
