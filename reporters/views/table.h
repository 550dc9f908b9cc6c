#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::views {

using Row = std::array<std::string, 3>;

/// The rows in columns, a line each. The cells may hold a model's text as it is.
std::string table_text(std::vector<Row> rows, std::string_view indent);
/// A table under a title, after an empty line; nothing if it has no rows.
std::string section(std::string_view title, std::vector<Row> rows);

}  // namespace onnxlint::views
