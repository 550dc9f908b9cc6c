#pragma once

// The rules that have something to check only once a user has stated a contract or a target.

#include "linter/engine/rule.h"

namespace onnxlint {

inline bool checks_contract(const Rule& rule) { return rule.id == "broken-contract"; }

inline bool checks_budget(const Rule& rule) { return rule.id == "over-budget"; }

inline bool checks_targets(const Rule& rule) {
  return rule.category == Category::target && rule.plugin.empty() && rule.id != "ambiguous-pooling";
}

}  // namespace onnxlint
