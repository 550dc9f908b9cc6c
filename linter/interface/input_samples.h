#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "linter/sizes/formula.h"

namespace onnxlint {

/// Two sizes that are equal in every call.
struct Equation {
  Formula left;
  Formula right;

  auto operator<=>(const Equation&) const = default;
};

/// What two sizes come to over a set of calls.
struct SizeComparison {
  enum class Outcome : std::uint8_t {
    same,
    unknown,
    differs_sometimes,  ///< At odd, small or large sizes, say, which callers may never use.
    differs,
  };

  Outcome outcome = Outcome::unknown;
  /// If they differ: the size of each axis in one call that shows it, and what the two are then.
  std::vector<std::int64_t> example;
  std::int64_t first = 0;
  std::int64_t second = 0;

  [[nodiscard]] bool shows_difference() const { return outcome > Outcome::unknown; }
};

/// Sizes for the dynamic axes of a model's inputs, from small to large and both odd and round, that meet some
/// equations. Formulas are compared on them, since two that are written differently are often equal wherever the model
/// runs. They are the same on every run.
class InputSamples {
 public:
  /// Where equations conflict, the later ones hold.
  InputSamples(std::size_t axis_count, std::span<const Equation> equations);

  [[nodiscard]] SizeComparison compare(const Formula& first, const Formula& second) const;

 private:
  using Sizes = std::vector<std::int64_t>;

  std::vector<std::vector<Sizes>> scales_;
  bool meet_equations_ = true;  // If no sample did, all are kept.
};

}  // namespace onnxlint
