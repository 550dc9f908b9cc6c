#pragma once

#include "linter/engine/context.h"

namespace onnxlint::rules {

/// Reports the smallest of the sizes in the contract's `dims` at which the model does not run.
void check_contract_dims(Context& context);

}  // namespace onnxlint::rules
