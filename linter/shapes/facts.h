#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linter/model/arena.h"
#include "linter/model/model.h"
#include "linter/shapes/symbolic/expr.h"

namespace onnxlint {

using Dims = std::span<const Expr>;
/// Absent when even the rank is unknown.
using Shape = std::optional<Dims>;

/// The `values` of a float or double tensor are multiplied by this, so that `size * 0.5` can be followed exactly.
constexpr std::int64_t fixed_point_one = 1 << 16;

/// The least and the greatest element of an integer tensor. Both occur in it, unless it is empty.
struct Extremes {
  Expr least;
  Expr most;
  bool counts_up = false;  ///< The elements are `least`, `least + 1` and so on.
};

/// What is certain about a value. Each part may be unknown, and unknown is not evidence.
struct Facts {
  TypeKind kind = TypeKind::unknown;
  /// The shape rests on a declaration that nothing confirmed, so a fault that follows from it is not certain.
  bool is_assumed = false;
  /// A function's parameter that the call leaves out.
  bool is_omitted = false;
  ElementType element = ElementType::undefined;  ///< Of a tensor, or the key of a map.
  /// Of a tensor. A sequence or an optional has one dimension, the number of its items.
  Shape shape;
  /// The elements of a small tensor in row-major order, some of which may be unknown.
  std::optional<Dims> values;
  const Tensor* constant = nullptr;    ///< Holds the elements, though perhaps in another shape.
  const Extremes* extremes = nullptr;  ///< Of positions that are too many for `values`.
  const Facts* item = nullptr;         ///< What is true of all that a sequence, map or optional holds.
  const Facts* items = nullptr;        ///< Each item of a short sequence whose length is a number.

  [[nodiscard]] bool is_tensor() const { return kind == TypeKind::tensor; }
  /// Whether the type, shape aside, is known in full.
  [[nodiscard]] bool has_type() const;
  [[nodiscard]] std::optional<std::size_t> rank() const {
    return shape && is_tensor() ? std::optional(shape->size()) : std::nullopt;
  }
  /// The number of elements of a tensor.
  [[nodiscard]] Expr count() const;

  void forget_values() {
    values.reset();
    constant = nullptr;
    extremes = nullptr;
    items = nullptr;
  }
};

Expr product(Dims dims);
/// Whether the sizes are certainly equal.
inline bool are_same(Dims a, Dims b) {
  return std::ranges::equal(a, b, [](const Expr& x, const Expr& y) { return x.is(y); });
}

/// Whether the types, shapes aside, certainly differ.
bool types_differ(const Facts& a, const Facts& b);

/// What is true of both.
Facts join(const Facts& a, const Facts& b, Arena& arena);
/// The same type, and nothing else.
Facts type_only(const Facts& facts, Arena& arena);

/// Absent unless all are numbers.
std::optional<std::vector<std::int64_t>> numbers_of(const std::optional<Dims>& values);
/// The elements, if all are certain. Constants are read from the file, up to `most_elements_read`.
std::optional<std::vector<std::int64_t>> known_integers(const Model& model, const Facts& facts);
std::optional<std::vector<double>> known_reals(const Model& model, const Facts& facts);

/// `[batch,3]`.
std::string shape_text(Dims dims);
/// `float`, `seq(int64)`.
std::string type_text(const Facts& facts);
/// ONNX's text syntax: `float[batch,3]`, `float` for a scalar, `float[]` for an unknown rank, `?` for no type.
std::string in_words(const Facts& facts);

}  // namespace onnxlint
