#pragma once

#include "linter/text/toml_values.h"
#include "plugins/declared/domain.h"

namespace onnxlint::plugins::custom {

/// Reads the `[[operator]]` tables. Throws `UserError`.
void declare_operators(const toml_values::Entry& tables, DomainBuilder& builder);

}  // namespace onnxlint::plugins::custom
