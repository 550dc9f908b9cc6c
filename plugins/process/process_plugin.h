#pragma once

#include <memory>
#include <string>

#include "linter/config/config.h"
#include "plugins/plugin.h"
#include "plugins/process/child.h"

namespace onnxlint::plugins {

// All throw `UserError` with the cause.

/// How to run a Python plugin, given the absolute path of its file or the name of its entry point.
Launch python_launch(const std::string& location);
/// Starts the process, and returns its rules and the launch, packed.
std::string ask_process_plugin(const Launch& launch, const Limits& limits);
/// Each worker or thread that runs one of the rules starts another process, which is kept for the next model.
std::unique_ptr<Plugin> load_process_plugin(const std::string& name, std::string_view offer);

}  // namespace onnxlint::plugins
