#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "linter/model/element_type.h"

namespace onnxlint {

/// A dimension as declared: a number, a name, or neither.
struct Dim {
  std::optional<std::int64_t> size;
  std::string_view name;

  /// Converters write -1 for "any size", and ONNX Runtime reads it so.
  [[nodiscard]] bool is_fixed() const { return size && *size >= 0; }
};

enum class TypeKind : std::uint8_t { unknown, tensor, sparse_tensor, sequence, map, optional, opaque };

/// A type as declared in the file. What inference knows about a value is in `Facts`.
struct Type {
  TypeKind kind = TypeKind::unknown;
  ElementType element = ElementType::undefined;  ///< Of a tensor, or the key of a map.
  std::optional<std::span<const Dim>> shape;     ///< Absent when even the rank is left open.
  const Type* item = nullptr;                    ///< What a sequence, map or optional holds.

  [[nodiscard]] bool is_tensor() const { return kind == TypeKind::tensor || kind == TypeKind::sparse_tensor; }
};

/// `3`, `batch` or `?`.
std::string in_words(const Dim& dim);
/// ONNX's text syntax: `float[batch,3]`, `float` for a scalar, `float[]` for an open rank, `seq(int64[2])`.
std::string in_words(const Type& type);

/// Wraps the text of an item type as `seq(...)`, `map(key, ...)`, `optional(...)` or `sparse_tensor(...)`.
std::string wrap_type_text(TypeKind kind, ElementType key, const std::string& item);

}  // namespace onnxlint
