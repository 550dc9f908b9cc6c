#pragma once

// What to look for in any text of a model.

#include <optional>
#include <string>
#include <string_view>

#include "linter/weights/foreign_content.h"

namespace onnxlint::rules {

/// "a line break", "a right-to-left override": the first thing in the name that changes how it is displayed.
std::optional<std::string_view> find_deceptive_character(std::string_view name);

/// The start of the first path in a user's home folder, up to the user's name: `/home/ada`.
std::optional<std::string_view> find_home_folder(std::string_view text);

/// The text with `~` in place of each home folder.
std::string without_home_folders(std::string_view text);

/// A program, archive or pickle in Base64. The offset is that of the encoded text.
std::optional<ForeignContent> find_encoded_foreign(std::string_view text);

}  // namespace onnxlint::rules
