#include "reporters/views/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "reporters/views/shown.h"

namespace onnxlint::views {

std::string table_text(std::vector<Row> rows, std::string_view indent) {
  // Beyond this, one long name would push every other row off the screen.
  constexpr std::size_t widest_column = 56;
  std::array<std::size_t, 2> widths{};
  for (Row& row : rows) {
    for (std::string& cell : row) cell = shown(cell);
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths.at(i) = std::clamp(row.at(i).size(), widths.at(i), widest_column);
    }
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{}{:<{}}  {:<{}}  {}", indent, row[0], widths[0], row[1], widths[1], row[2]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string section(std::string_view title, std::vector<Row> rows) {
  return rows.empty() ? "" : fmt::format("\n{}\n{}", title, table_text(std::move(rows), "  "));
}

}  // namespace onnxlint::views
