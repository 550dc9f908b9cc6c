#pragma once

// Telling what was trained, and cannot be made again, from what an exporter left behind.

#include <cstdint>

#include "linter/model/model.h"

namespace onnxlint {

/// What stored data is, judged by its type, shape and values. The order is from the least precious to the most.
enum class Holding : std::uint8_t {
  bookkeeping,  ///< Certainly not learned: a step counter, a shape, a literal of the program.
  oddment,      ///< No layer's weights, but perhaps learned or read by a tool: a real scalar, a list of positions.
  weights,
};

/// Of a value's initializer; `bookkeeping` if it has none.
Holding holding_of(const Value& value, const Model& model);
/// Of a node's attributes, its subgraphs included.
Holding holding_of(const Node& node, const Model& model);
Holding holding_of(const Graph& graph, const Model& model);
Holding holding_of(const Function& function, const Model& model);

}  // namespace onnxlint
