#pragma once

#include <cstdint>

#include "linter/engine/context.h"

namespace onnxlint {

/// Offers to lower the model's IR version to `version`, if it uses nothing that came later. Metadata does not count,
/// since a reader that does not know it skips it.
void offer_ir_version(Report& report, std::int64_t version, Context& context);

}  // namespace onnxlint
