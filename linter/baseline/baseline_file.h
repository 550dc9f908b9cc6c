#pragma once

// The stored form of a baseline. docs/baselines.md describes it; users commit it, so it changes only with its version.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "linter/finding/finding_record.h"

namespace onnxlint {

struct BaselineEntry {
  std::string path;  ///< From the baseline's folder; printable.
  FindingRecord finding;
  std::uint32_t line = 0;  ///< Where it was read.
};

/// Takes UTF-8, or UTF-16 with a byte order mark, and any layout. `name` is only for messages. Throws `UserError`.
std::vector<BaselineEntry> parse_baseline(std::string_view bytes, std::string_view name);

/// Sorted, an entry a line.
std::string format_baseline(std::vector<BaselineEntry> entries);

}  // namespace onnxlint
