#pragma once

#include <cstdint>

#include "linter/model/graph.h"

namespace onnxlint::gates {

/// What an operator can do towards a gate.
enum class Role : std::uint8_t {
  other,
  layer,      ///< Learned, if one of its operands is stored.
  predictor,  ///< Learned, with its parameters in attributes.
  custom,     ///< A layer, if it reads a stored matrix.
  lookup,     ///< An embedding or a selection, according to which operand is stored.
  select,
  concat,
  copy,
  cast,
  shape,
  position,  ///< Says where something is, and no longer whether.
  equal,
  order,
  negate,
  both,
  all,
  any,
  sum,
  norm,
  magnitude,
  add,
  subtract,
  multiply,
  divide,
  hard_step,
  soft_step,
  choose,
};

Role role_of(const Operator& op);

}  // namespace onnxlint::gates
