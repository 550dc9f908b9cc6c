#include "linter/sizes/formula.h"

#include <set>

#include "linter/shapes/symbolic/symbols.h"
#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

using Operation = Formula::Operation;

// Reading recurses once for each operator.
constexpr std::size_t longest_arithmetic = 2048;

// The last of `marks` that stands outside all parentheses.
std::optional<std::size_t> last_outer(std::string_view text, std::string_view marks) {
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    if (text[at] == ')') ++depth;
    if (text[at] == '(') --depth;
    if (depth == 0 && marks.find(text[at]) != std::string_view::npos) return at;
  }
  return std::nullopt;
}

Expr apply(Operation operation, const Expr& left, const Expr& right) {
  switch (operation) {
    case Operation::add:
      return left + right;
    case Operation::subtract:
      return left - right;
    case Operation::multiply:
      return left * right;
    case Operation::divide:
      return floor_div(left, right);
    case Operation::min:
      return min(left, right);
    default:
      return max(left, right);
  }
}

}  // namespace

Formula Formula::of(Operation operation, Formula left, const Formula& right) {
  if (!left.is_known() || !right.is_known()) return {};
  left.steps.insert(left.steps.end(), right.steps.begin(), right.steps.end());
  left.steps.push_back({operation});
  return left;
}

std::optional<std::size_t> Formula::lone_axis() const {
  if (steps.size() != 1 || steps[0].operation != Operation::axis) return std::nullopt;
  return static_cast<std::size_t>(steps[0].value);
}

std::vector<std::size_t> Formula::axes() const {
  std::set<std::size_t> axes;
  for (const Step& step : steps) {
    if (step.operation == Operation::axis) axes.insert(static_cast<std::size_t>(step.value));
  }
  return {axes.begin(), axes.end()};
}

Formula Formula::in_terms_of(std::span<const Formula> axes) const {
  Formula result;
  for (const Step& step : steps) {
    if (step.operation != Operation::axis) {
      result.steps.push_back(step);
      continue;
    }
    const Formula& size = axes[static_cast<std::size_t>(step.value)];
    if (!size.is_known()) return {};
    result.steps.insert(result.steps.end(), size.steps.begin(), size.steps.end());
  }
  return result;
}

std::optional<std::int64_t> Formula::at(std::span<const std::int64_t> sizes) const {
  std::vector<Expr> stack;
  for (const auto [operation, value] : steps) {
    if (operation == Operation::number || operation == Operation::axis) {
      stack.emplace_back(operation == Operation::axis ? sizes[static_cast<std::size_t>(value)] : value);
      continue;
    }
    const Expr right = stack.back();
    stack.pop_back();
    stack.back() = apply(operation, stack.back(), right);
  }
  return stack.empty() ? std::nullopt : stack.back().number();
}

void SizeNames::add(std::string_view name, const Formula& size) { sizes_.emplace(trimmed(name), size); }

Formula SizeNames::find(std::string_view name) const {
  const auto found = sizes_.find(trimmed(name));
  return found == sizes_.end() ? Formula() : found->second;
}

Formula SizeNames::read(std::string_view text) const {
  text = trimmed(text);
  if (text.empty()) return {};
  if (Formula size = read_arithmetic(text); size.is_known()) return size;
  if (Formula size = find(text); size.is_known()) return size;
  const auto number = number_in<std::int64_t>(text);
  return number ? Formula::of_number(*number) : Formula();
}

Formula SizeNames::read_arithmetic(std::string_view text) const {
  if (text.size() > longest_arithmetic) return {};
  if (const std::optional<std::size_t> at = last_outer(text, "+-")) {
    return Formula::of(text[*at] == '+' ? Operation::add : Operation::subtract,
                       *at == 0 ? Formula::of_number(0) : read(text.substr(0, *at)), read(text.substr(*at + 1)));
  }
  if (const std::optional<std::size_t> at = last_outer(text, "*/")) {
    const std::string_view left = text.substr(0, *at);
    if (text[*at] == '*') return Formula::of(Operation::multiply, read(left), read(text.substr(*at + 1)));
    if (!left.ends_with('/')) return {};
    return Formula::of(Operation::divide, read(left.substr(0, left.size() - 1)), read(text.substr(*at + 1)));
  }
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')')) return {};
  const std::string_view function = text.substr(0, open);
  const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
  if (function.empty()) return read(inside);
  const std::optional<std::size_t> comma = last_outer(inside, ",");
  if (!comma || (function != "min" && function != "max")) return {};
  return Formula::of(function == "min" ? Operation::min : Operation::max, read(inside.substr(0, *comma)),
                     read(inside.substr(*comma + 1)));
}

Formula SizeNames::formula_of(const Expr& size) const {
  if (const std::optional<std::int64_t> number = size.number()) return Formula::of_number(*number);
  if (!size.is_explicit()) return {};
  const auto of_atom = [&](const Atom& atom) {
    if (atom.kind == Atom::Kind::symbol) return find(atom.name);
    const Operation extreme = atom.kind == Atom::Kind::min ? Operation::min : Operation::max;
    return Formula::of(atom.kind == Atom::Kind::floor_div ? Operation::divide : extreme, formula_of(atom.left),
                       formula_of(atom.right));
  };
  const Polynomial polynomial(size);
  std::optional<Formula> sum;
  for (const Term& term : polynomial.terms) {
    std::optional<Formula> product;
    if (term.coefficient != 1 || term.degree == 0) product = Formula::of_number(term.coefficient);
    for (std::size_t index = 0; index < term.degree; ++index) {
      const Formula factor = of_atom(polynomial.owner->atom(term.factors[index]));
      product = product ? Formula::of(Operation::multiply, std::move(*product), factor) : factor;
    }
    sum = sum ? Formula::of(Operation::add, std::move(*sum), product.value_or(Formula())) : product;
  }
  return sum.value_or(Formula());
}

}  // namespace onnxlint
