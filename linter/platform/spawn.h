#pragma once

#include "linter/platform/process.h"

namespace onnxlint {

/// Starts the program and calls `adopt`, which from then on must wait for it. Except on Windows, a guest leads a
/// process group. Throws `IoError`.
void spawn(const Command& command, const Wiring& wiring, const std::function<void(ProcessId)>& adopt);

}  // namespace onnxlint
