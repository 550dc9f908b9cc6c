#pragma once

#include "linter/gates/side_paths.h"

namespace onnxlint::gates {

/// The node at which what the path lets through has left its own sample. Null if there is none, or if the results mix
/// the samples whatever the path does.
const Node* leak_of(const SidePath& path, const Trace& trace, Analyses& analyses);

}  // namespace onnxlint::gates
