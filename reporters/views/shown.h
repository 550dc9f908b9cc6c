#pragma once

#include <string>
#include <string_view>

#include "linter/text/printable.h"
#include "linter/text/secrets.h"

namespace onnxlint::views {

/// A model's text as a view prints it. Secrets go first, since an escape would join the word after it.
inline std::string shown(std::string_view text) { return printable(without_secrets(text)); }

}  // namespace onnxlint::views
