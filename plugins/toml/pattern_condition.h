#pragma once

#include "linter/conditions/evaluator.h"
#include "plugins/pattern/pattern.h"
#include "plugins/toml/match.h"

namespace onnxlint::plugins::custom {

/// A rule's `pattern`, with its `where` and `exclusive`.
class PatternCondition {
 public:
  /// Appends what a message may quote to `names`, which is empty. Throws `UserError`.
  PatternCondition(const Entry& text, const Entry& rule, std::vector<CaptureName>& names);

  /// If it does, the evaluator has the captures.
  bool holds(const Node& root, conditions::Evaluator& evaluator, Analyses& analyses) const;

 private:
  GraphPattern pattern_;
  bool is_exclusive_ = false;
  Term where_{.operation = Operation::both};  // On a list of the root and the named captures.
};

}  // namespace onnxlint::plugins::custom
