#include "linter/ops/traits.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string>

#include "linter/model/wording.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

struct TraitRow {
  std::string_view name;
  Trait traits;

  [[nodiscard]] bool has(Trait any) const {
    return (static_cast<std::uint64_t>(traits) & static_cast<std::uint64_t>(any)) != 0;
  }
};

constexpr auto trait_rows = [] {
  using enum Trait;
  return std::to_array<TraitRow>({
#define OPERATOR(name, traits, ...) {name, traits},
#include "linter/ops/operators.inc"
  });
}();
static_assert(std::ranges::adjacent_find(trait_rows, std::ranges::greater_equal(), &TraitRow::name) == trait_rows.end(),
              "operators.inc must be sorted, and name no operator twice");

std::size_t find_row(const Operator& op) {
  // A dot in the type would pass for a part of the domain.
  if (op.type.find('.') != std::string_view::npos) return trait_rows.size();
  const std::string name = qualified_name(Operator{.domain = op.domain, .type = op.type});
  const std::size_t row = std::ranges::lower_bound(trait_rows, name, {}, &TraitRow::name) - trait_rows.begin();
  return row < trait_rows.size() && trait_rows[row].name == name ? row : trait_rows.size();
}

}  // namespace

void look_up_row(const Operator& op) {
  const std::size_t row = find_row(op);
  op.row = row < trait_rows.size() ? static_cast<std::uint16_t>(row) : no_row;
  op.traits = row < trait_rows.size() ? static_cast<std::uint64_t>(trait_rows[row].traits) : 0;
}

std::vector<std::string_view> operators_in_table() { return mapped(trait_rows, &TraitRow::name); }

std::vector<std::string_view> operators_with(Trait traits) {
  std::vector<std::string_view> names;
  for (const TraitRow& row : trait_rows) {
    if (row.has(traits)) names.push_back(row.name);
  }
  return names;
}

}  // namespace onnxlint
