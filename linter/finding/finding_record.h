#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linter/finding/finding.h"
#include "linter/finding/pairing.h"

namespace onnxlint {

/// What it takes to know a finding again in another export of its model. All of it is printable.
struct FindingRecord {
  std::string rule;
  std::string graph;
  std::string subject;
  std::string op_type;
  Severity severity = Severity::warning;
  std::string message;
  Ordinal ordinal;
  /// As in `Finding`. With neither, as in a baseline of version 1, only the message was recorded.
  std::optional<std::vector<std::string>> notes;
  std::optional<std::vector<std::string>> gist;
  bool is_of_this_release = true;  ///< Otherwise the same fault may have other words today.

  auto operator<=>(const FindingRecord&) const = default;
};

FindingRecord record_of(const Finding& finding);

/// Pairs one model's findings with the records of earlier ones, one for one, even if its nodes were renumbered.
/// A finding that is more severe than its record, or says more than it, is a new one.
Pairing recognise(std::span<const FindingRecord> earlier, std::span<const Finding> findings);

}  // namespace onnxlint
