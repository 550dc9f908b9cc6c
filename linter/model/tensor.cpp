#include "linter/model/tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "linter/text/formatting.h"

namespace onnxlint {

std::string_view in_words(DataField field) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"float_data", "int32_data", "string_data", "int64_data", "", "raw_data", "double_data", "uint64_data"});
  return names.at(static_cast<std::size_t>(field) - static_cast<std::size_t>(DataField::float_data));
}

DataField typed_field_of(ElementType type) {
  using enum ElementType;
  if (type == float32 || type == complex64) return DataField::float_data;
  if (type == float64 || type == complex128) return DataField::double_data;
  if (type == uint32 || type == uint64) return DataField::uint64_data;
  if (type == int64) return DataField::int64_data;
  return type == string ? DataField::string_data : DataField::int32_data;
}

std::optional<std::int64_t> element_count(std::span<const std::int64_t> dims) {
  if (std::ranges::any_of(dims, [](std::int64_t dim) { return dim < 0; })) return std::nullopt;
  if (std::ranges::find(dims, 0) != dims.end()) return 0;
  std::int64_t count = 1;
  for (const std::int64_t dim : dims) {
    if (__builtin_mul_overflow(count, dim, &count)) return std::nullopt;
  }
  return count;
}

std::optional<std::int64_t> Tensor::element_count() const { return onnxlint::element_count(dims); }

std::optional<std::uint64_t> Tensor::raw_size() const {
  const std::optional<std::int64_t> count = element_count();
  std::int64_t bits = 0;
  if (!count || bits_of(type) == 0 || __builtin_mul_overflow(*count, bits_of(type), &bits)) return std::nullopt;
  return (static_cast<std::uint64_t>(bits) + 7) / 8;
}

std::uint64_t Tensor::stored_size() const {
  const std::uint64_t size = raw_size().value_or(place.length);
  return is_external ? size : std::min<std::uint64_t>(size, place.length);
}

std::uint64_t SparseTensor::stored_size() const {
  return (values ? values->stored_size() : 0) + (indices ? indices->stored_size() : 0);
}

std::string type_text(const Tensor& tensor) {
  if (tensor.dims.empty()) return in_words(tensor.type);
  return fmt::format("{}[{}]", tensor.type, separated(tensor.dims, ","));
}

}  // namespace onnxlint
