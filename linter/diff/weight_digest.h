#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "linter/diff/sketches.h"
#include "linter/model/element_type.h"

namespace onnxlint {

/// An initializer, or a tensor in an attribute, that is no mere setting of a node.
struct WeightDigest {
  std::string name;
  std::string type;  ///< With the shape.
  ElementType element = ElementType::undefined;
  std::vector<std::int64_t> dims;
  std::string hash;              ///< Of its elements; empty if they were not read.
  std::optional<Sketch> sketch;  ///< Absent if they were not, or are no real numbers.
  double min = 0;
  double max = 0;
  double mean = 0;
  bool is_scale = false;  ///< Or a zero point, of a quantized weight.
};

}  // namespace onnxlint
