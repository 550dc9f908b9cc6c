#pragma once

#include <cstdint>

#include "linter/analysis/analyses.h"

namespace onnxlint {

/// Why the values of a tensor cannot be read.
enum class Unread : std::uint8_t { no_folder, lacking_file, unsafe_file, malformed };

/// For a tensor that could not be read.
Unread why_unread(const Tensor& tensor, Analyses& analyses);

/// The words for `Shortfalls`.
std::string_view format_as(Unread cause);

}  // namespace onnxlint
