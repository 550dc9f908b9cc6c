#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/config/config.h"
#include "linter/config/config_file.h"

namespace onnxlint {

struct RememberedFiles;

// All throw `UserError`; those that read a file start it with `file:line:column`.

/// What must be known of a configuration before its plugins are loaded.
struct Preamble {
  std::vector<std::string> plugins;  ///< As written, but with slashes for backslashes.
  Limits limits;
};

Preamble read_preamble(const ConfigFile& file);

/// All but the preamble's plugins and the `[[custom]]` rules, which must be in the catalogue by now.
Config read_config(const ConfigFile& file, const Catalogue& catalogue, RememberedFiles* files = nullptr);

Severity parse_rule_severity(std::string_view name);

}  // namespace onnxlint
