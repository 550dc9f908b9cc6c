#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <vector>
#include "linter/text/formatting.h"

namespace onnxlint {

/// Numbered as in the file. A model may hold any other number: a newer type, or garbage.
enum class ElementType : std::int32_t {
  undefined,
  float32,
  uint8,
  int8,
  uint16,
  int16,
  int32,
  int64,
  string,
  boolean,
  float16,
  float64,
  uint32,
  uint64,
  complex64,
  complex128,
  bfloat16,
  float8e4m3fn,
  float8e4m3fnuz,
  float8e5m2,
  float8e5m2fnuz,
  uint4,
  int4,
  float4e2m1,
  float8e8m0,
  uint2,
  int2,
  float6e2m3,
  float6e3m2,
};

/// False for `undefined` and for numbers that this build has no name for.
bool is_known(ElementType type);
bool is_float(ElementType type);
bool is_integer(ElementType type);

/// The width of one element; 0 for strings and unknown types.
int bits_of(ElementType type);

/// The first IR version that has the type.
int ir_version_of(ElementType type);

/// The spelling of ONNX's text syntax: `float`, `int64`, `bool`.
std::string in_words(ElementType type);
std::optional<ElementType> parse_element_type(std::string_view name);
/// Of all that are known.
std::vector<std::string_view> element_type_names();

}  // namespace onnxlint
