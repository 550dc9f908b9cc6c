#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "linter/finding/finding_record.h"
#include "linter/run/check_files.h"

namespace onnxlint {

using UsedAllows = std::set<const Allow*>;

/// Whether its last day is over, in UTC, so that all machines agree.
bool has_expired(const Allow& allow);

/// Drops the findings that `[[allow]]` accepts, and counts them. They are sealed already, so no other's fingerprint
/// changes. A finding whose entry has expired stays, with a note.
std::uint32_t drop_allowed(std::vector<Finding>& findings, const FilePlan& plan, UsedAllows& used);

/// Likewise for every file.
UsedAllows accept_findings(CheckResult& result);

/// Drops the sealed findings that `records` stand for, and returns the places of the records that were used.
std::vector<std::size_t> drop_recognised(std::span<const FindingRecord> records, std::vector<Finding>& findings);

/// Whether any is at or above its file's `fail-on`.
bool has_failing_finding(const CheckResult& result);

}  // namespace onnxlint
