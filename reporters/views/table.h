#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::views {

using Row = std::array<std::string, 3>;

/// The rows in columns, a line each. The cells may hold a model's text as it is.
std::string table_text(std::vector<Row> rows, std::string_view indent);

}  // namespace onnxlint::views
