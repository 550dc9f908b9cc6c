#pragma once

#include <cstdint>
#include <string_view>

#include "linter/structure/data_files.h"
#include "linter/structure/shortfalls.h"

namespace onnxlint {

/// Why the values of a tensor cannot be read.
enum class Unread : std::uint8_t { no_folder, lacking_file, unsafe_file, malformed };

/// For a tensor that could not be read.
Unread why_unread(const Tensor& tensor, const DataFiles& files);

/// The words for `Shortfalls`.
std::string_view in_words(Unread cause);

/// For a tensor that a rule wanted and could not read.
void note_unread(const Tensor& tensor, const DataFiles& files, const Shortfalls& shortfalls);

}  // namespace onnxlint
