#pragma once

#include <functional>
#include <string>

#include "linter/fix/passes.h"

namespace onnxlint {

/// Writes the draft, whose folder must be that of `path`. Its external tensors go into one new file beside it, with
/// nothing between them; no data file that exists is changed, and `path` may hold nothing but an earlier copy.
/// `confirm` is called once all has been read, and may throw. Throws `FixRefused` or `IoError`.
void write_compact_copy(Draft& draft, const Passes& passes, const std::string& path,
                        const std::function<void()>& confirm);

}  // namespace onnxlint
