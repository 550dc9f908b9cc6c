#pragma once

// The syntax that patterns and the replacements of TOML fixes share: ONNX's text syntax, in which calls may nest.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::plugins {

struct WrittenNumber {
  long double value = 0;
  bool is_integer = false;
  double tolerance = 0;  ///< One in the last digit, if it has a fraction and at least four digits.
};

struct Expression {
  enum class Kind : std::uint8_t { name, anything, rest, numbers, texts, call, choice };

  Kind kind = Kind::name;
  std::string word;   ///< The name, or the operator.
  std::string label;  ///< The `conv` of `[conv] Conv(...)`.
  std::string key;    ///< The attribute whose value it is.
  bool is_constant = false;
  bool is_optional = false;
  bool is_list = false;
  std::vector<WrittenNumber> numbers;
  std::vector<std::string> texts;
  std::vector<Expression> attributes;
  std::vector<Expression> operands;  ///< Or the alternatives.
};

struct Statement {
  std::vector<std::string> outputs;
  Expression value;
};

// Both throw `UserError`, with the place in the text.

/// At least one.
std::vector<Statement> parse_statements(std::string_view text);
Expression parse_expression(std::string_view text);

}  // namespace onnxlint::plugins
