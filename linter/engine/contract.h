#pragma once

#include <cstdint>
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

/// The interface that the user says a model has. A side that is absent is not checked.
struct Contract {
  std::optional<std::vector<ExpectedValue>> inputs;
  std::optional<std::vector<ExpectedValue>> outputs;
};

}  // namespace onnxlint
