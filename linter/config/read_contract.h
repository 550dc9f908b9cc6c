#pragma once

#include "linter/engine/contract.h"
#include "linter/text/toml_values.h"

namespace onnxlint {

/// Returns false if the key of a `[[model]]` is no part of a contract. Throws `UserError`.
bool read_contract_part(const toml_values::Entry& entry, Contract& contract);

}  // namespace onnxlint
