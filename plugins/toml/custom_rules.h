#pragma once

#include <memory>

#include "linter/config/config_file.h"
#include "plugins/plugin.h"

namespace onnxlint::plugins {

/// The file's `[[custom]]` rules and `[[operator]]` tables. Throws `UserError`, which starts with `file:line:column`.
std::unique_ptr<Plugin> read_custom_rules(const ConfigFile& file);

/// Likewise for a file that holds nothing else.
std::unique_ptr<Plugin> load_toml_plugin(const ConfigFile& file);

}  // namespace onnxlint::plugins
