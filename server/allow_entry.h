#pragma once

#include <optional>
#include <string>

#include "linter/finding/finding.h"

namespace onnxlint::server {

inline constexpr std::string_view reason_to_fill_in = "TODO: say why this is fine";

/// What to append to the configuration at `path`, which now reads `config`, so that it accepts this finding of that
/// model and no other. Its last line holds the reason. Absent if the file is broken, or lists its entries inline.
std::optional<std::string> allow_entry(const Finding& finding, const std::string& stable_path, const std::string& path,
                                       const std::string& config);

}  // namespace onnxlint::server
