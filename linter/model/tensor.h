#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "linter/model/element_type.h"
#include "linter/model/place.h"

namespace onnxlint {

/// The fields of a TensorProto that can hold its elements, by field number.
enum class DataField : std::uint8_t {
  float_data = 4,
  int32_data = 5,
  string_data = 6,
  int64_data = 7,
  raw_data = 9,
  double_data = 10,
  uint64_data = 11,
};

std::string_view in_words(DataField field);

/// The typed field that holds elements of `type` when `raw_data` does not.
DataField typed_field_of(ElementType type);

/// How much one data field holds: bytes for `raw_data`, otherwise entries. A long run of variable-length integers
/// is not read just to count it, so its count is a range.
struct Payload {
  DataField field = DataField::raw_data;
  std::uint64_t at_least = 0;
  std::uint64_t at_most = 0;
};

/// A tensor's description. Its elements stay on disk: `load/tensor_data.h` reads them.
struct Tensor {
  std::string_view name;
  ElementType type = ElementType::undefined;
  bool is_external = false;
  bool is_segment = false;
  std::span<const std::int64_t> dims;
  std::span<const Payload> payloads;  ///< The fields that are not empty; a valid tensor has at most one.
  Metadata external_data;             ///< `location`, `offset`, `length`.
  Place place;

  /// Absent if a dimension is negative or the product overflows.
  [[nodiscard]] std::optional<std::int64_t> element_count() const;
  /// The size of the elements as `raw_data`. Absent for strings and unknown types too.
  [[nodiscard]] std::optional<std::uint64_t> raw_size() const;
  /// The bytes that the tensor takes up, in the model or in its data file.
  [[nodiscard]] std::uint64_t stored_size() const;
};

struct SparseTensor {
  const Tensor* values = nullptr;
  const Tensor* indices = nullptr;
  std::span<const std::int64_t> dims;
  Place place;

  [[nodiscard]] std::string_view name() const { return values ? values->name : std::string_view(); }
  [[nodiscard]] std::uint64_t stored_size() const;
};

/// The product of `dims`; absent if one is negative or it overflows.
std::optional<std::int64_t> element_count(std::span<const std::int64_t> dims);

/// The tensor's type: `float[8,3]`.
std::string type_text(const Tensor& tensor);

}  // namespace onnxlint
