#pragma once

// What must be true of a model as a whole.

#include "linter/structure/analyses.h"
#include "linter/structure/site.h"
#include "plugins/toml/logic.h"

namespace onnxlint::plugins::custom {

struct Violation {
  Site site;
  std::string subject;
  std::string seen;  ///< A whole message.
  std::string note;
};

using Policy = std::function<void(Analyses&, std::vector<Violation>&)>;

/// One for each key of the table. Throws `UserError`.
std::vector<Policy> read_policies(const Entry& table);

}  // namespace onnxlint::plugins::custom
