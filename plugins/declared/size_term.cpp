#include "plugins/declared/size_term.h"

#include <fmt/format.h>

#include "linter/load/text/scanner.h"
#include "linter/text/phrases.h"
#include "linter/text/user_error.h"

namespace onnxlint::plugins {
namespace {

class SizeParser {
 public:
  explicit SizeParser(Scanner& in) : in_(in) {}

  SizeTerm sum() {
    SizeTerm left = product();
    while (true) {
      const bool adds = in_.accept("+");
      if (!adds && !in_.accept("-")) return left;
      left = joined(adds ? Kind::add : Kind::subtract, std::move(left), product());
    }
  }

 private:
  using Kind = SizeTerm::Kind;
  // Parsing and evaluating both recurse over them.
  static constexpr std::size_t most_factors = 400;

  static SizeTerm joined(Kind kind, SizeTerm left, SizeTerm right) {
    SizeTerm both{.kind = kind};
    both.operands.push_back(std::move(left));
    both.operands.push_back(std::move(right));
    return both;
  }

  SizeTerm product() {
    SizeTerm left = factor();
    while (true) {
      const bool divides = in_.accept("//");
      if (in_.peek() == '/') in_.fail("divide with `//` to round down, or with `ceil_div(a, b)` to round up");
      if (!divides && !in_.accept("*")) return left;
      left = joined(divides ? Kind::floor_div : Kind::multiply, std::move(left), factor());
    }
  }

  SizeTerm factor() {
    if (++factors_ > most_factors) in_.fail(fmt::format("a size has more than {} terms", most_factors));
    if (in_.accept("?")) return {};
    if (in_.accept("(")) {
      SizeTerm inner = sum();
      in_.expect(")");
      return inner;
    }
    if (in_.peek_identifier().empty()) {
      if (in_.peek_number().empty()) in_.fail_expecting("a size");
      return {Kind::number, in_.number<std::int64_t>()};
    }
    SizeTerm named{.kind = Kind::name, .name = std::string(in_.identifier())};
    if (in_.peek() == '(') return function(named.name);
    if (!in_.accept("[")) return named;
    named.kind = Kind::item;
    named.number = in_.number<std::int64_t>();
    in_.expect("]");
    return named;
  }

  SizeTerm function(std::string_view name) {
    if (name != "min" && name != "max" && name != "ceil_div") {
      in_.fail(fmt::format("unknown function {}; there are `min`, `max` and `ceil_div`", quote(name)));
    }
    in_.expect("(");
    SizeTerm left = sum();
    in_.expect(",");
    SizeTerm right = sum();
    in_.expect(")");
    return joined(name == "min" ? Kind::min : (name == "max" ? Kind::max : Kind::ceil_div), std::move(left),
                  std::move(right));
  }

  Scanner& in_;
  std::size_t factors_ = 0;
};

}  // namespace

Expr SizeTerm::evaluate(const std::function<Expr(const SizeTerm&)>& look_up) const {
  if (kind == Kind::number) return number;
  if (kind == Kind::name || kind == Kind::item) return look_up(*this);
  if (operands.empty()) return {};
  const Expr left = operands.front().evaluate(look_up);
  const Expr right = operands.back().evaluate(look_up);
  if (kind == Kind::add) return left + right;
  if (kind == Kind::subtract) return left - right;
  if (kind == Kind::multiply) return left * right;
  if (kind == Kind::floor_div) return floor_div(left, right);
  if (kind == Kind::ceil_div) return ceil_div(left, right);
  return kind == Kind::min ? min(left, right) : max(left, right);
}

SizeTerm parse_size_term(Scanner& in) { return SizeParser(in).sum(); }

SizeTerm parse_size_term(std::string_view text) try {
  Scanner in(text);
  SizeTerm term = parse_size_term(in);
  if (!in.at_end()) in.fail_expecting("the end");
  return term;
} catch (const SyntaxError& error) {
  throw UserError(fmt::format("in the size {}: {}", quote(text), error.what()));
}

}  // namespace onnxlint::plugins
