#pragma once

// A size crosses the boundary as the bytes of its `Expr`.

#include <cstring>
#include <type_traits>

#include "linter/shapes/symbolic/expr.h"
#include "plugins/sdk/include/onnxlint/plugin.h"

namespace onnxlint::plugins::native {

static_assert(sizeof(Expr) <= sizeof(OnnxlintSize) && std::is_trivially_copyable_v<Expr>);

inline OnnxlintSize size_of(const Expr& expr) {
  OnnxlintSize size{};
  std::memcpy(&size, &expr, sizeof expr);
  return size;
}

inline Expr expr_of(const OnnxlintSize& size) {
  Expr expr;
  std::memcpy(static_cast<void*>(&expr), &size, sizeof expr);
  return expr;
}

}  // namespace onnxlint::plugins::native
