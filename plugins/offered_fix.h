#pragma once

#include <functional>
#include <string>

#include "linter/edit/graph_change.h"
#include "linter/engine/context.h"

namespace onnxlint::plugins {

/// Gives a plugin's finding its fix. `record` is called at once, and only if such fixes are being applied. If it throws
/// a `std::runtime_error`, or the change makes no sense, the fix refuses to be applied and names the plugin. One that
/// changes nothing is withdrawn.
void offer_fix(Context& context, Report& report, std::string title, bool is_safe,
               const std::function<void(GraphChange&)>& record);

}  // namespace onnxlint::plugins
