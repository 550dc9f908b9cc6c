#pragma once

#include <cstdint>
#include <string_view>

#include "linter/model/graph.h"
#include "linter/ops/runtime_operators.h"
#include "linter/ops/schema.h"

namespace onnxlint {

/// Who, if anyone, defines an operator at the opset that a model imports.
enum class Standing : std::uint8_t {
  standard,
  local_function,
  custom,        ///< In a domain that is not the standard's, ONNX Runtime's included.
  not_imported,  ///< A standard operator whose opset is not stated.
  not_yet,       ///< The standard adds it at a later opset.
  withdrawn,     ///< Deprecated at this opset, or an experiment that was removed.
  unknown,       ///< In no opset of a standard domain.
  maybe_new,     ///< Unknown to this build, at an opset that is unknown to it too.
};

struct Definition {
  Standing standing = Standing::custom;
  /// What nodes are checked against; null if nothing is.
  const Schema* schema = nullptr;
  /// Its newest form, if ONNX Runtime has the operator of its own accord.
  const RuntimeOperator* runtime = nullptr;
  /// The opset is newer than this build, so `schema` may have been superseded.
  bool may_be_outdated = false;

  /// Whether ONNX Runtime takes an operator that the standard does not.
  [[nodiscard]] bool is_tolerated() const { return schema || runtime; }
};

Definition definition_of(const Operator& op);

/// The node's own attribute or else the specification's default. Null if there is neither.
const Attribute* attribute_or_default(const Node& node, const Schema* schema, std::string_view name);

}  // namespace onnxlint
