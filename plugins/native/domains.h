#pragma once

#include <vector>

#include "linter/model/arena.h"
#include "linter/ops/custom_operators.h"
#include "plugins/native/library.h"

namespace onnxlint::plugins::native {

/// The operator domains that the library offers, which point into it and into `storage`. Throws `UserError` if one is
/// unsound or is taken.
std::vector<CustomDomain> domains_of(Library& library, Arena& storage, const CustomDomains& taken);

}  // namespace onnxlint::plugins::native
