#pragma once

#include <string>

#include "linter/engine/context.h"
#include "plugins/process/model_message.h"
#include "plugins/process/protocol.h"

namespace onnxlint::plugins::protocol {

/// The line that answers a question about an analysis, which is computed only then.
std::string answer_to(const Question& question, const ModelMessage& parts, Context& context);

}  // namespace onnxlint::plugins::protocol
