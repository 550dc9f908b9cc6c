#include "linter/axes/operands.h"

#include <algorithm>

#include "linter/ops/traits.h"
#include "linter/shapes/sizes.h"

namespace onnxlint::axes {
namespace {

// One label for each axis. The axes of an ellipsis get the numbers from 1 up, counted from the last.
std::optional<std::string> labels_in(std::string_view term, int rank) {
  std::string labels(term);
  if (const std::size_t at = labels.find("..."); at != std::string::npos) {
    labels.erase(at, 3);
    const int count = rank - static_cast<int>(labels.size());
    for (int number = 1; number <= count; ++number) labels.insert(at, 1, static_cast<char>(number));
  }
  return std::ssize(labels) == rank ? std::optional(labels) : std::nullopt;
}

// Without an arrow, the result has the labels that occur once, in the order of the alphabet.
std::string implied_term(std::string_view operands) {
  std::string term = operands.find("...") == std::string_view::npos ? "" : "...";
  for (char label = 'A'; label <= 'z'; ++label) {
    if (std::ranges::count(operands, label) == 1) term += label;
  }
  return term;
}

}  // namespace

std::optional<std::vector<int>> Operands::axes(std::size_t input, int rank) const {
  const auto listed = inference_.list(node_, "axes", input);
  if (!listed) return std::nullopt;
  std::vector<int> found;
  for (const std::int64_t each : *listed) {
    const std::optional<int> axis = from_front(each, rank);
    if (!axis) return std::nullopt;
    found.push_back(*axis);
  }
  return found;
}

std::optional<int> Operands::transposed(int axis) const {
  const Attribute* perm = node_.attribute("perm");
  if (!perm) return from_front(-1 - axis, rank(0));
  const std::span<const std::int64_t> order = perm->list<std::int64_t>();
  return from_front(std::ranges::find(order, axis) - order.begin(),
                    std::min(static_cast<int>(order.size()), result_rank()));
}

std::vector<Expr> elements_of(const Value* value, const Inference& inference) {
  const Facts& facts = inference.of(value);
  if (is_float(facts.element)) return {};
  if (facts.values) return to_vector(*facts.values);
  const auto numbers = inference.integers(value);
  return numbers ? std::vector<Expr>(numbers->begin(), numbers->end()) : std::vector<Expr>();
}

std::optional<std::vector<Cut>> cuts_of(const Operands& slice) {
  const Node& node = slice.node();
  std::vector<Expr> starts = elements_of(node.input(1), slice.inference());
  if (const Attribute* given = node.attribute("starts"))
    starts.assign(given->list<std::int64_t>().begin(), given->list<std::int64_t>().end());
  const std::vector<Expr> steps = elements_of(node.input(4), slice.inference());
  const auto axes = slice.axes(3, slice.rank(0));
  if (!axes || (axes->empty() && (starts.empty() || std::ssize(starts) > slice.rank(0)))) return std::nullopt;
  std::vector<Cut> cuts(axes->empty() ? starts.size() : axes->size());
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    cuts[i].axis = axes->empty() ? static_cast<int>(i) : (*axes)[i];
    if (i < starts.size()) cuts[i].start = starts[i];
    if (i < steps.size()) cuts[i].step = steps[i];
    if (!node.input(4)) cuts[i].step = 1;
  }
  return cuts;
}

std::optional<EinsumLabels> labels_of(const Operands& einsum) {
  std::string equation(einsum.text("equation"));
  std::erase(equation, ' ');
  const std::size_t arrow = equation.find("->");
  std::string_view terms = std::string_view(equation).substr(0, arrow);
  const auto result =
      labels_in(arrow == std::string::npos ? implied_term(terms) : equation.substr(arrow + 2), einsum.result_rank());
  if (!result || !einsum.result_facts().rank()) return std::nullopt;
  EinsumLabels labels{.result = *result};
  for (std::size_t input = 0; input < einsum.node().inputs.size(); ++input) {
    const std::string_view term = terms.substr(0, terms.find(','));
    terms.remove_prefix(std::min(terms.size(), term.size() + 1));
    const auto own = labels_in(term, einsum.rank(input));
    if (!own || !einsum.facts(input).rank()) return std::nullopt;
    labels.inputs.push_back(*own);
  }
  return labels;
}

const Value* uncopied(const Value* value) {
  constexpr int most_steps = 8;
  for (int step = 0; step < most_steps && value && value->producer; ++step) {
    const Node& node = *value->producer;
    const bool is_copy =
        has_trait(node, Trait::copies | Trait::casts) || (node.is("Concat") && node.inputs.size() == 1);
    if (!is_copy || !node.input(0)) break;
    value = node.input(0);
  }
  return value;
}

}  // namespace onnxlint::axes
