#pragma once

// How far any analysis goes into calls and loops. docs/shapes.md states the limits.

#include <cstddef>

namespace onnxlint::budget {

/// How deep calls and subgraphs may nest together.
constexpr std::size_t nesting = 128;
/// Function calls and loop bodies are evaluated repeatedly, up to this many nodes beyond four times the model's own.
constexpr std::size_t expansion = 500'000;
constexpr std::size_t steps_for(std::size_t node_count) { return expansion + (4 * node_count); }

}  // namespace onnxlint::budget
