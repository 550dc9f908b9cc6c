#pragma once

// The totals of a cost as plain data, which can travel from a worker, and their wording.

#include <cstdint>
#include <optional>
#include <string>

namespace onnxlint {

class Amount;
class Cost;

enum class Measure : std::uint8_t { macs, flops, bytes };

struct Figure {
  /// Every digit of a number, or a formula in Python's syntax. Empty if nothing could be counted.
  std::string exact;
  std::string brief;             ///< Of a formula: its heaviest terms, if it is long.
  std::optional<double> number;  ///< Absent for a formula.
  bool is_partial = false;       ///< Something is missing from it, so the truth is no less.

  bool operator==(const Figure&) const = default;
};

struct CostSummary {
  Figure macs;
  Figure flops;
  Figure peak_activation_bytes;
  std::uint64_t uncounted = 0;  ///< How many nodes and inputs.

  bool operator==(const CostSummary&) const = default;
};

Figure figure_of(const Amount& amount, bool is_partial = false);
CostSummary summary_of(const Cost& cost);

/// "4.09 G", "9.2 MiB".
std::string number_text(double number, Measure measure);
/// "4.09 G", "at least 9.2 MiB", "1536*batch*seq", "unknown". A formula holds names from the model as they are.
std::string figure_text(const Figure& figure, Measure measure);
/// "+100%"; empty unless both are numbers with nothing missing.
std::string growth_text(const Figure& before, const Figure& after);

}  // namespace onnxlint
