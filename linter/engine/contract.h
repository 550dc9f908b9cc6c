#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/model/type.h"

namespace onnxlint {

/// A number must be that fixed size. A name, or arithmetic on names, must be dynamic and be that size.
/// With neither (`?`), anything goes.
struct ExpectedDim {
  std::optional<std::int64_t> size;
  std::string name;
};

/// A type in ONNX's text syntax, such as `float[batch,3]` or `seq(int64[])`.
struct ExpectedType {
  std::string text;  ///< As the user wrote it.
  TypeKind kind = TypeKind::tensor;
  ElementType element = ElementType::undefined;   ///< Of a tensor, or the key of a map.
  std::optional<std::vector<ExpectedDim>> shape;  ///< Absent for `float[]`, which admits any shape.
  std::vector<ExpectedType> item;                 ///< One entry for a sequence, map or optional.
};

/// Throws `std::invalid_argument` with a message for the user.
ExpectedType parse_expected_type(std::string_view text);

struct ExpectedValue {
  std::string name;
  std::optional<ExpectedType> type;
};

/// The sizes at which a dimension must work: `min`, `min + step` and so on.
struct ExpectedSizes {
  std::string name;
  std::int64_t min = 1;
  std::optional<std::int64_t> max;  ///< One of those sizes. Absent if they have no end.
  std::int64_t step = 1;
};

/// What the elements of an input hold. A bound that is not stated is infinite.
struct ExpectedRange {
  std::string name;
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
};

/// The most that a call may cost at the largest of the contract's sizes.
struct Budget {
  std::optional<double> flops;
  std::optional<double> activation_mebibytes;
  std::optional<double> accelerated;  ///< The least share of the work, up to 1, that no target leaves to its fallback.
};

/// What the user says of a model. A part that is absent is not checked.
struct Contract {
  std::optional<std::vector<ExpectedValue>> inputs;
  std::optional<std::vector<ExpectedValue>> outputs;
  std::optional<std::vector<ExpectedSizes>> dims;
  std::optional<std::vector<ExpectedRange>> ranges;
  std::optional<Budget> budget;
};

}  // namespace onnxlint
