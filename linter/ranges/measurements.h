#pragma once

// The file that `onnxlint.measure()` writes. docs/ranges.md describes it.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "linter/ranges/reals.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// What one value held over all the runs.
struct Measured {
  Reals span;  ///< Of its finite elements.
  std::uint64_t infinities = 0;
  std::uint64_t nans = 0;

  [[nodiscard]] bool is_finite() const { return infinities == 0 && nans == 0; }
};

struct Measurements {
  std::string path;
  std::uint64_t runs = 0;
  std::uint64_t node_count = 0;
  std::string wiring;  ///< The digest of the main graph's nodes.
  std::map<std::string, Measured, std::less<>> values;
  std::map<std::string, Measured, std::less<>> weights;

  /// Null if it was not measured.
  [[nodiscard]] const Measured* of(std::string_view name) const;
};

struct RememberedFiles;

/// Throws `UserError` if the file cannot be read, is no such file, or is of a later version.
Measurements read_measurements(const std::string& path, RememberedFiles& files);

/// How the model differs from the one that was measured, as a clause. Absent if it does not.
std::optional<std::string> why_unfit(const Measurements& measurements, Analyses& analyses, bool may_read_weights);

}  // namespace onnxlint
