#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linter/model/arena.h"
#include "linter/model/graph.h"
#include "linter/ops/schema.h"

namespace onnxlint {

struct LibonnxInput {
  std::optional<Type> type;  ///< Absent for an input that is left out.
  std::optional<std::vector<std::int64_t>> integers;
  std::optional<std::vector<double>> reals;
};

struct LibonnxVerdict {
  std::vector<Type> outputs;
  std::optional<std::string> objection;  ///< Why libonnx rejects the node, in its words.
  bool objects_to_types = false;
};

/// Runs libonnx's inference function for one node. It trusts its caller: the schema must be libonnx's, and the node
/// must fit it, hold no subgraph, and have a complete type for each input. The types in the verdict point into `arena`.
LibonnxVerdict ask_libonnx(const Schema& schema, std::span<const Attribute> attributes,
                           std::span<const LibonnxInput> inputs, std::span<const Value* const> outputs, Arena& arena);

}  // namespace onnxlint
