#pragma once
// The expressions in a profile's `when`.

#include "linter/conditions/term.h"

namespace onnxlint::targets {

struct Condition {
  conditions::Term root;
  std::vector<std::string> attributes;  ///< Those that it reads.
  bool reads_shapes = false;

  /// Without a node, `inputs` and `outputs` are the model's.
  [[nodiscard]] conditions::Truth holds(const Node* node, Analyses& analyses) const;
  /// What it read, as notes.
  [[nodiscard]] std::vector<std::string> evidence(const Node* node, Analyses& analyses) const;
};

/// Throws `UserError`.
Condition parse_condition(std::string_view text);

}  // namespace onnxlint::targets
