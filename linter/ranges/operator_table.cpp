#include "linter/ranges/operator_table.h"

#include <array>

#include "linter/ops/traits.h"

namespace onnxlint {

RangeFunction find_range_function(const Operator& op) {
  static constexpr auto functions = std::to_array<RangeFunction>({
#define OPERATOR(name, traits, ...) RangeFunction{__VA_ARGS__},
#define RANGE(function) ranges::function
#include "linter/ops/operators.inc"
  });
  const std::optional<std::size_t> row = operator_row(op);
  if (!row) return nullptr;
  if (functions[*row]) return functions[*row];
  if (has_trait(op, Trait::rearranges)) return ranges::rearrange;
  if (has_trait(op, Trait::selects)) return ranges::select;
  if (has_trait(op, Trait::casts)) return ranges::convert;
  if (has_trait(op, Trait::quantizes)) return ranges::quantize;
  return has_trait(op, Trait::dequantizes) ? ranges::dequantize : nullptr;
}

}  // namespace onnxlint
