#pragma once

#include <span>

#include "linter/engine/rule.h"

namespace onnxlint::rules {

/// Every built-in rule, by category.
std::span<const Rule* const> all();

// Each rule has a namespace, since the files of a folder are compiled as one.
#define ONNXLINT_RULE(name) \
  namespace name {          \
  extern const Rule rule;   \
  }
#include "rules/registry.inc"
#undef ONNXLINT_RULE

}  // namespace onnxlint::rules
