#pragma once

#include <cstdint>

#include "linter/config/config.h"
#include "linter/platform/last_words.h"

namespace onnxlint::wasm {

/// From now on, to pass a limit fills in `words` and traps. Memory counts from the address `heap_end`.
void enforce(const Limits& limits, std::uintptr_t heap_end, const Progress& progress, LastWords& words);

}  // namespace onnxlint::wasm
