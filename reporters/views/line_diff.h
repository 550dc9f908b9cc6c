#pragma once

#include <string>
#include <string_view>

namespace onnxlint::views {

/// The hunks of a unified diff, with three lines of context. Every line of both texts ends in a line feed.
std::string unified_diff(std::string_view before, std::string_view after);

}  // namespace onnxlint::views
