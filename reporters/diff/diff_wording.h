#pragma once

// What the text and the Markdown report of a comparison both say. The model's text in it is not yet printable.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "linter/diff/diff_run.h"

namespace onnxlint::views {

/// Of each kind, in a folded report.
constexpr std::size_t most_findings = 10;

/// One change, or the stand-in for those that are left out, which has only a `part` and a `remark`.
struct DiffRow {
  std::string_view mark;  ///< `+`, `-` or `~`.
  std::string_view part;  ///< `input`, `opset`, `weight`.
  std::string name;
  std::string before;
  std::string after;
  std::string remark;  ///< Words of our own.
};

/// The interface first, the weights last.
std::vector<DiffRow> rows_of(const ModelDiff& diff, bool fold);

/// "3 changed, 1 added, 5 the same"; empty if there is nothing to compare.
std::string weights_summary(const ModelDiff& diff);

struct DiffTally {
  explicit DiffTally(const DiffResult& result);

  std::uint64_t changed = 0;
  std::uint64_t unchanged = 0;
  std::uint64_t breaking = 0;  ///< Without notes.
  std::uint64_t allowed = 0;
  std::uint64_t new_findings = 0;
  std::uint64_t gone_findings = 0;
};

/// "2 models changed since `main` (1a2b3c4d5e): 1 breaking change and 2 new findings."
std::string verdict(const DiffResult& result);

}  // namespace onnxlint::views
