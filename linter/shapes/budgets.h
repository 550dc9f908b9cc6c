#pragma once

// Budgets of precision. Exhausting one makes facts unknown and is never a fault, but reports say what it left
// unchecked. docs/shapes.md states them.

#include <cstddef>
#include <cstdint>

#include "linter/structure/expansion_budget.h"

namespace onnxlint {

class Analyses;

namespace budget {

/// The highest rank that is tracked.
constexpr std::size_t rank = 64;
/// The most elements whose values are followed through a tensor.
constexpr std::size_t values = 128;
/// The most elements read from a constant that holds indices, or a scale for each channel.
constexpr std::size_t elements = std::size_t{1} << 22U;

enum class Kind : std::uint8_t { high_rank, long_list, large_constant, long_expression, deep_calls, many_calls };

/// Adds to `Shortfalls` what inference leaves unchecked for want of this budget.
void note_exhausted(Kind kind, Analyses& analyses);

}  // namespace budget
}  // namespace onnxlint
