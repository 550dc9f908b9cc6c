#pragma once

#include "linter/platform/process.h"

namespace onnxlint {

/// Starts the program, and leaves waiting for it to the caller. A guest leads a process group. Throws `IoError`.
ProcessId spawn(const Command& command, const Wiring& wiring);

}  // namespace onnxlint
