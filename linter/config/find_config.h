#pragma once

#include <string>
#include <string_view>

#include "linter/config/config.h"
#include "linter/config/config_file.h"
#include "linter/platform/whole_file.h"

namespace onnxlint {

inline constexpr std::string_view config_file_name = ".onnxlint.toml";

// All throw `UserError`.

/// The defaults, with paths relative to the working directory.
Config default_config();
ConfigFile config_from_file(const std::string& file, RememberedFiles& files);
/// The first from the working directory upward.
std::optional<ConfigFile> nearest_config(RememberedFiles& files);

}  // namespace onnxlint
