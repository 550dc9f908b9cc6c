// Einsum, worked off from left to right as runtimes do.

#include <algorithm>
#include <map>
#include <string>

#include "linter/cost/work.h"

namespace onnxlint {
namespace {

// The size of each axis, by its letter. Those of an ellipsis are numbered -1, -2 and so on from the right.
using LabelledAxes = std::map<int, Expr>;

std::optional<LabelledAxes> label_axes(std::string letters, const Shape& shape) {
  const std::size_t gap = letters.find('.');
  std::erase(letters, '.');
  if (!shape || shape->size() < letters.size()) return std::nullopt;
  std::vector<int> labels(letters.begin(), letters.end());
  for (int number = -1; gap != std::string::npos && labels.size() < shape->size(); --number)
    labels.insert(labels.begin() + static_cast<std::ptrdiff_t>(gap), number);
  LabelledAxes axes;
  for (std::size_t axis = 0; axis < labels.size(); ++axis) axes[labels[axis]] = (*shape)[axis];
  return axes;
}

Amount volume_of(const LabelledAxes& axes) {
  Amount product = 1;
  for (const auto& [label, size] : axes) product = product * size;
  return product;
}

}  // namespace

Work work::contraction(Call& call) {
  std::string equation(call.string("equation"));
  std::erase(equation, ' ');
  const std::size_t arrow = equation.find("->");
  const std::string terms = equation.substr(0, arrow);

  std::vector<LabelledAxes> operands;
  std::map<int, std::size_t> last_use;
  for (std::size_t start = 0; start <= terms.size();) {
    const std::size_t end = std::min(terms.find(',', start), terms.size());
    std::optional<LabelledAxes> axes = label_axes(terms.substr(start, end - start), call.shape(operands.size()));
    if (!axes || !call.out(0).rank()) return products(Amount::unknown());
    for (const auto& [label, size] : *axes) last_use[label] = operands.size();
    operands.push_back(std::move(*axes));
    start = end + 1;
  }
  for (auto& [label, last] : last_use) {
    const auto letter = static_cast<char>(label);
    const bool is_in_result = arrow == std::string::npos ? std::ranges::count(terms, letter) == 1
                                                         : equation.find(letter, arrow) != std::string::npos;
    if (label < 0 || is_in_result) last = operands.size();
  }

  Work total;
  LabelledAxes held;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    // An axis that nothing else has is summed before the product.
    const auto is_done = [&](const auto& axis) { return last_use[axis.first] == i; };
    const Amount elements = volume_of(operands[i]);
    if (std::erase_if(operands[i], [&](const auto& axis) { return is_done(axis) && !held.contains(axis.first); }) > 0)
      total = total + operations(elements);
    for (const auto& [label, size] : operands[i]) {
      if (!held.contains(label) || held[label].is(1)) held[label] = size;
    }
    if (i == 0) continue;
    const Amount pairs = volume_of(held);
    total = total + (std::erase_if(held, is_done) > 0 ? products(pairs) : operations(pairs));
  }
  return total;
}

}  // namespace onnxlint
