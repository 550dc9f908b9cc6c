#pragma once

#include "linter/engine/context.h"
#include "plugins/process/child.h"
#include "plugins/process/model_message.h"
#include "plugins/process/protocol.h"

namespace onnxlint::plugins::protocol {

/// Reads the bytes of the fix's tensors, which follow its finding, and offers the fix.
void take_fix(OfferedFix fix, Child& child, const ModelMessage& parts, Report& report, Context& context);

}  // namespace onnxlint::plugins::protocol
