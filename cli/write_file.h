#pragma once

// The ways to write a file. All throw `UserError`.

#include <string>
#include <string_view>

#include "linter/platform/pending_file.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {

UserError cannot_write(std::string_view path, std::string_view cause);

/// With `Access::create`, a failure leaves no file behind.
void write_file(const std::string& path, std::string_view text, Access access = Access::overwrite);
/// For a file that holds the user's work: a failure leaves the old content whole. So does a file that is no longer
/// as it was when `text` was made from it.
void replace_file(const std::string& path, std::string_view text, const FileVersion& replaced);

}  // namespace onnxlint::cli
