#pragma once

// What `targets` prints. All text comes out printable.

#include <string>
#include <string_view>
#include <vector>

#include "linter/engine/target_matrix.h"

namespace onnxlint::views {

std::string target_list_text(const Targets& targets);
std::string target_list_json(const Targets& targets);

/// `runtime` is the one whose oldest fitting release the matrix names. `with_cuts` adds what causes each partition.
std::string matrix_text(std::string_view path, const targets::Matrix& matrix, const Target& runtime, bool with_cuts);
/// One item for `matrices_json`.
std::string matrix_json(std::string_view path, const targets::Matrix& matrix);
std::string matrices_json(const std::vector<std::string>& items);

}  // namespace onnxlint::views
