#pragma once

#include <optional>
#include <string>

#include "linter/shapes/symbolic/expr.h"
#include "linter/structure/analyses.h"

namespace onnxlint::axes {

/// Two inputs have one name for lengths that count different things.
struct Conflation {
  Expr length;
  const ValueInfo* first = nullptr;
  const ValueInfo* second = nullptr;
  std::string evidence;
};

std::optional<Conflation> find_conflation(Analyses& analyses);

}  // namespace onnxlint::axes
