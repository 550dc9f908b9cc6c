#include "linter/cost/work.h"

#include <algorithm>
#include <array>
#include <utility>

#include "linter/ops/traits.h"

namespace onnxlint {

WorkRule find_work_rule(const Operator& op) {
  static constexpr auto stated = std::to_array<WorkRule>({
#define OPERATOR(name, traits, ...) WorkRule{__VA_ARGS__},
#define COST(function) work::function
#include "linter/ops/operators.inc"
  });
  // The first that applies counts.
  static constexpr auto implied = std::to_array<std::pair<Trait, WorkRule>>({
      {Trait::convolves, work::convolution},
      {Trait::matrix_product, work::matrix_product},
      {Trait::recurrent, work::recurrence},
      {Trait::rearranges | Trait::casts | Trait::selects | Trait::fills, work::nothing},
      {Trait::elementwise | Trait::broadcasts | Trait::orders | Trait::random | Trait::unpacks, work::per_result},
      {Trait::reads_shape, work::nothing},
      {Trait::reduces, work::per_operand},
      {Trait::pools, work::pooling},
      {Trait::resizes, work::interpolation},
      {Trait::normalizes | Trait::softmax, work::normalization},
  });
  const std::optional<std::size_t> row = operator_row(op);
  if (!row) return nullptr;
  if (stated[*row]) return stated[*row];
  const auto found = std::ranges::find_if(implied, [&](const auto& each) { return has_trait(op, each.first); });
  return found == implied.end() ? nullptr : found->second;
}

std::size_t input_named(const Call& call, std::initializer_list<std::string_view> names) {
  for (std::size_t i = 0; call.schema() && i < call.schema()->inputs.list.size(); ++i) {
    if (std::ranges::count(names, call.schema()->inputs.list[i].name) > 0) return i;
  }
  return call.input_count();
}

}  // namespace onnxlint
