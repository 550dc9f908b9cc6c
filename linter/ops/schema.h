#pragma once

// The operator specification as plain data, built from libonnx one operator version at a time.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/model/attribute.h"
#include "linter/model/element_type.h"

namespace onnxlint {

struct TypeSet {
  std::uint64_t tensors = 0;            ///< One bit for each element type.
  std::vector<std::string> containers;  ///< As the specification spells them: `seq(tensor(float))`.

  /// `float`, `tensor(float)` or a container. An element type that this build lacks is left out.
  void add(std::string_view spelling);
  [[nodiscard]] bool has(ElementType type) const {
    return is_known(type) && (tensors >> static_cast<unsigned>(type) & 1U) != 0;
  }
  /// The element type, if the set is just one tensor type.
  [[nodiscard]] std::optional<ElementType> only_tensor() const;
  [[nodiscard]] std::vector<std::string> names() const;
};

enum class Presence : std::uint8_t { required, optional, variadic };

struct Parameter {
  std::string name;
  Presence presence = Presence::required;
  /// Parameters with the same variable have the same type. Absent if its entries may differ.
  std::optional<std::size_t> type_variable;
  TypeSet types;
};

struct AttributeSpec {
  std::string_view name;
  AttributeType type = AttributeType::undefined;
  bool required = false;
  const Attribute* default_value = nullptr;
};

/// The inputs or the outputs of an operator.
struct Parameters {
  std::vector<Parameter> list;
  std::size_t at_least = 0;
  std::size_t at_most = 0;

  /// The parameter that position `index` of a node fills, if any.
  [[nodiscard]] const Parameter* at(std::size_t index) const {
    if (index < list.size()) return &list[index];
    return !list.empty() && list.back().presence == Presence::variadic ? &list.back() : nullptr;
  }
};

struct CustomDomain;
struct NativeSchema;

struct Schema {
  std::string_view domain;
  std::string_view name;
  std::int64_t since = 0;
  std::int64_t until = 0;  ///< The last opset, among those known, in which this version applies.
  bool deprecated = false;
  bool takes_any_attribute = false;
  Parameters inputs;
  Parameters outputs;
  std::vector<AttributeSpec> attributes;
  const NativeSchema* native = nullptr;
  const CustomDomain* custom = nullptr;  ///< Set if a plugin declares it.

  [[nodiscard]] const AttributeSpec* attribute(std::string_view attribute_name) const;
};

// These three look in `custom`, which an `Operator` or a `Schema` names, or else in the standard. The standard's
// schemas live as long as the process, and any thread may ask for them.

/// The version of an operator that applies at `opset`.
const Schema* find_schema(std::string_view domain, std::string_view name, std::int64_t opset,
                          const CustomDomain* custom = nullptr);
/// Every version of an operator, oldest first.
std::vector<const Schema*> schema_history(std::string_view domain, std::string_view name,
                                          const CustomDomain* custom = nullptr);
std::vector<std::string_view> operator_names(std::string_view domain, const CustomDomain* custom = nullptr);

/// The standard domain that has an operator of this name.
std::optional<std::string_view> standard_domain_of(std::string_view name);
/// The newest opset of a standard domain that this build knows; absent for other domains.
std::optional<std::int64_t> newest_opset(std::string_view domain);
std::int64_t newest_ir_version();

/// "opsets 11 to 12", "opset 13 or later": the opsets that the given versions of one operator cover.
std::string opsets_text(const std::vector<const Schema*>& versions);

}  // namespace onnxlint
