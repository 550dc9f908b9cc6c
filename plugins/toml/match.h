#pragma once

#include "plugins/operator_pattern.h"
#include "plugins/toml/logic.h"

namespace onnxlint::plugins::custom {

/// What a message may quote: the rule's subject, and then what `as` names.
struct CaptureName {
  std::string name;
  bool is_node = false;
};

/// Reads the condition on the first of `captures`, and appends the names that `as` gives. Throws `UserError`.
Term read_match(const Entry& table, std::vector<CaptureName>& captures);

/// Reads a condition for each of some `captures`, as one on a list of them all, and appends likewise.
Term read_where(const Entry& table, std::vector<CaptureName>& captures);

/// Reads one or a list. Throws `UserError`.
std::vector<OperatorPattern> read_patterns(const Entry& entry, bool in_any_domain);

}  // namespace onnxlint::plugins::custom
