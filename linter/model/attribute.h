#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "linter/model/tensor.h"
#include "linter/model/type.h"

namespace onnxlint {

struct Graph;

/// Numbered as in the file.
enum class AttributeType : std::uint8_t {
  undefined,
  real,
  integer,
  string,
  tensor,
  graph,
  reals,
  integers,
  strings,
  tensors,
  graphs,
  sparse_tensor,
  sparse_tensors,
  type,
  types,
};

/// The spelling of ONNX's text syntax: `int`, `floats`, `graph`.
std::string_view in_words(AttributeType type);

struct Attribute {
  /// A single value is held as a list of one.
  using Items = std::variant<std::monostate, std::span<const float>, std::span<const std::int64_t>,
                             std::span<const std::string_view>, std::span<const Tensor>, std::span<const Graph* const>,
                             std::span<const SparseTensor>, std::span<const Type>>;

  std::string_view name;
  std::string_view reference;                     ///< In a function body: the function attribute it stands for.
  AttributeType type = AttributeType::undefined;  ///< As declared.
  std::uint16_t filled = 0;                       ///< One bit for each `AttributeType` whose field is present.
  Items items;                                    ///< Of the declared type's field, or of any filled one if none.

  [[nodiscard]] bool fills(AttributeType field) const { return (filled >> static_cast<int>(field) & 1) != 0; }

  /// The items if they are of type `T`, otherwise none.
  template <class T>
  [[nodiscard]] std::span<const T> list() const {
    const auto* found = std::get_if<std::span<const T>>(&items);
    return found ? *found : std::span<const T>();
  }

  [[nodiscard]] std::optional<std::int64_t> integer() const { return single<std::int64_t>(AttributeType::integer); }
  [[nodiscard]] std::optional<float> real() const { return single<float>(AttributeType::real); }
  [[nodiscard]] std::optional<std::string_view> string() const {
    return single<std::string_view>(AttributeType::string);
  }
  [[nodiscard]] std::span<const Graph* const> graphs() const { return list<const Graph*>(); }
  [[nodiscard]] const Graph* graph() const { return graphs().size() == 1 ? graphs().front() : nullptr; }
  [[nodiscard]] const Tensor* tensor() const { return list<Tensor>().size() == 1 ? list<Tensor>().data() : nullptr; }

 private:
  // Some writers leave out a field that holds its default, so a missing one reads as zero.
  template <class T>
  [[nodiscard]] std::optional<T> single(AttributeType wanted) const {
    if (type != wanted || !reference.empty()) return std::nullopt;
    return list<T>().empty() ? T{} : list<T>().back();
  }
};

}  // namespace onnxlint
