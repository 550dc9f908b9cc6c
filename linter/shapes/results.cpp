#include "linter/shapes/results.h"

namespace onnxlint {

const InputSymbol& InferenceResults::origin_of(const Expr& symbol) const {
  // Symbols are numbered as they are made.
  const auto number_of = [](const Expr& each) { return Polynomial(each).terms.front().factors[0]; };
  return *std::ranges::lower_bound(input_symbols, number_of(symbol), {},
                                   [&](const InputSymbol& known) { return number_of(known.symbol); });
}

}  // namespace onnxlint
