#pragma once

// What PyTorch's dynamo exporter records about the values of a graph.

#include <optional>
#include <string_view>
#include <vector>

#include "linter/model/graph.h"
#include "linter/model/name_map.h"

namespace onnxlint::torch {

enum class TensorKind : std::uint8_t {
  unknown,
  parameter,
  buffer,
  constant,  ///< A tensor that is neither a parameter, a buffer nor an input: a plain attribute or a default argument.
};

/// The kind of each tensor that the exported program holds, by its Python name.
NameMap<TensorKind> tensor_kinds(const Graph& graph);

/// The values from which the exporter's optimiser computed this one; none if it did not.
std::vector<std::string_view> folded_from(const Value& value);

/// The name that an input had in Python, before `input_names` replaced it.
std::optional<std::string_view> original_name(const ValueInfo& input);

}  // namespace onnxlint::torch
