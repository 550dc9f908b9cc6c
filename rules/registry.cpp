#include "rules/registry.h"

#include <array>

namespace onnxlint::rules {

std::span<const Rule* const> all() {
  static constexpr std::array table{
#define ONNXLINT_RULE(name) &name::rule,  // NOLINT(bugprone-macro-parentheses)
#include "rules/registry.inc"
#undef ONNXLINT_RULE
  };
  return table;
}

}  // namespace onnxlint::rules
