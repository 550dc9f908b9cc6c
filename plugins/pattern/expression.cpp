#include "plugins/pattern/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "linter/load/text/scanner.h"
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"

namespace onnxlint::plugins {
namespace {

// Parsing and matching both recurse over the terms.
constexpr std::size_t most_terms = 400;

double tolerance_of(std::string_view written, double value) {
  const std::string_view digits = written.substr(0, written.find_first_of("eE"));
  const std::size_t first = digits.find_first_of("123456789");
  if (first == std::string_view::npos || !contains(digits, ".")) return 0;
  const auto count = std::ranges::count_if(digits.substr(first), [](char letter) { return letter != '.'; });
  return count < 4 ? 0 : std::pow(10.0, std::floor(std::log10(std::abs(value))) + 1 - static_cast<double>(count));
}

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : in_(text) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    do {
      all.push_back(statement());
      in_.accept(";");
    } while (!in_.at_end());
    return all;
  }

  Expression whole() {
    Expression expression = choice();
    if (!in_.at_end()) in_.fail_expecting("the end");
    return expression;
  }

 private:
  using Kind = Expression::Kind;

  static std::string label_in(Scanner& in) {
    Scanner ahead = in;
    if (!ahead.accept("[") || !ahead.peek_number().empty() || ahead.peek_identifier().empty()) return {};
    std::string label(ahead.identifier());
    ahead.expect("]");
    in = ahead;
    return label;
  }

  Statement statement() {
    Statement result;
    Scanner ahead = in_;
    const std::string label = label_in(ahead);
    do {
      result.outputs.emplace_back(ahead.identifier());
    } while (!result.outputs.back().empty() && ahead.accept(","));
    if (result.outputs.back().empty() || !ahead.accept("=")) return {.value = choice()};
    in_ = ahead;
    result.value = choice();
    for (Expression& each : result.value.kind == Kind::choice ? result.value.operands : std::span(&result.value, 1)) {
      if (each.label.empty()) each.label = label;
    }
    return result;
  }

  Expression choice() {
    Expression first = term();
    if (in_.peek() != '|') return first;
    Expression all{.kind = Kind::choice};
    all.operands.push_back(std::move(first));
    while (in_.accept("|")) all.operands.push_back(term());
    return all;
  }

  void add_literal(Expression& literal) {
    if (in_.peek() == '"' && literal.numbers.empty()) {
      literal.kind = Kind::texts;
      literal.texts.push_back(in_.string());
      return;
    }
    if (!literal.texts.empty()) in_.fail_expecting("a string");
    const std::string_view written = in_.peek_number();
    const bool is_integer = !written.empty() && written.find_first_not_of("-0123456789") == std::string_view::npos;
    const long double value = is_integer ? static_cast<long double>(in_.number<std::int64_t>()) : in_.number<double>();
    literal.numbers.push_back({value, is_integer, tolerance_of(written, static_cast<double>(value))});
  }

  Expression term() {
    if (++terms_ > most_terms) in_.fail(fmt::format("there are more than {} terms", most_terms));
    Expression result{.kind = Kind::numbers, .label = label_in(in_)};
    if (result.label.empty() && in_.accept("[")) {
      result.is_list = true;
      in_.list("]", [&] { add_literal(result); });
    } else if (result.label.empty() && (in_.peek() == '"' || !in_.peek_number().empty())) {
      add_literal(result);
    } else {
      named(result);
    }
    return result;
  }

  void named(Expression& result) {
    result.word = in_.word("|?;");
    result.is_constant = result.word == "const" && !in_.peek_identifier().empty();
    if (result.is_constant) result.word = in_.identifier();
    if (result.word.empty()) in_.fail_expecting("a name, a number or an operator");
    if (result.is_constant || !in_.at_any_of("(<") || in_.at_end()) {
      if (!result.label.empty()) in_.fail_expecting("`(`");
      result.kind = result.word == "_" ? Kind::anything : (result.word == "..." ? Kind::rest : Kind::name);
      return;
    }
    result.kind = Kind::call;
    if (in_.accept("<")) {
      in_.list(">", [&] {
        std::string key = in_.name("the name of an attribute");
        in_.expect("=");
        result.attributes.emplace_back(choice()).key = std::move(key);
      });
    }
    in_.expect("(");
    in_.list(")", [&] {
      Expression operand = choice();
      operand.is_optional = in_.accept("?");
      result.operands.push_back(std::move(operand));
    });
  }

  Scanner in_;
  std::size_t terms_ = 0;
};

template <class Result>
Result parse_with(Result (ExpressionParser::*parse)(), std::string_view text) try {
  ExpressionParser parser(text);
  return (parser.*parse)();
} catch (const SyntaxError& error) {
  throw UserError(fmt::format("{}, at its line {}, column {}",
                              replaced(error.what(), {{"the file ends, as if truncated", "the text ends"}}),
                              error.place.line, error.place.column));
}

}  // namespace

std::vector<Statement> parse_statements(std::string_view text) {
  return parse_with(&ExpressionParser::statements, text);
}
Expression parse_expression(std::string_view text) { return parse_with(&ExpressionParser::whole, text); }

}  // namespace onnxlint::plugins
