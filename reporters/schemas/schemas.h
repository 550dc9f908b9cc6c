#pragma once

// JSON Schemas, in draft 7, which is the newest that editors of TOML know.

#include <string>

#include "linter/config/selection.h"

namespace onnxlint::schemas {

/// Of `.onnxlint.toml`, with the ids and options of the catalogue's rules.
std::string config_schema(const Catalogue& catalogue);
/// Of what `--format json` writes.
std::string report_schema();

}  // namespace onnxlint::schemas
