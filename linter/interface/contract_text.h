#pragma once

#include <string>
#include <string_view>

#include "linter/interface/interface.h"

namespace onnxlint {

/// A `[[model]]` table with a contract that the interface meets, starting with a blank line. `path` is from the
/// configuration's folder, and `table` is `model` or `tool.onnxlint.model`. Throws `UserError` if TOML cannot hold a
/// name.
std::string contract_text(const Interface& interface, std::string_view path, std::string_view table);

}  // namespace onnxlint
