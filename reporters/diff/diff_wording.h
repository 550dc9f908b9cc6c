#pragma once

// What the text and the Markdown report of a comparison both say. The model's text in it is not yet printable.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "linter/diff/diff_run.h"
#include "reporters/diff/diff_row.h"

namespace onnxlint::views {

/// Of each kind, in a folded report.
constexpr std::size_t most_findings = 10;

/// The interface first, the weights last.
std::vector<DiffRow> rows_of(const ModelDiff& diff, bool fold);

struct DiffTally {
  explicit DiffTally(const DiffResult& result);

  std::uint64_t changed = 0;
  std::uint64_t unchanged = 0;
  std::uint64_t breaking = 0;  ///< Without notes.
  std::uint64_t allowed = 0;
  std::uint64_t new_findings = 0;
  std::uint64_t baselined = 0;
  std::uint64_t gone_findings = 0;
};

/// "2 models changed since `main` (1a2b3c4d5e): 1 breaking change and 2 new findings."
std::string verdict(const DiffResult& result);

}  // namespace onnxlint::views
