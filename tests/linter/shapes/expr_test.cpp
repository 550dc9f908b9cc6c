#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <limits>
#include <random>

#include "linter/shapes/symbolic/symbols.h"

namespace onnxlint {
namespace {

// An expression, and the same calculation on plain numbers.
struct Twin {
  Expr expr;
  std::function<std::int64_t(std::int64_t)> at;
};

std::int64_t floored(std::int64_t a, std::int64_t b) { return (a - ((a % b + b) % b)) / b; }

Twin random_twin(std::mt19937& random, const Expr& symbol, int depth) {
  const auto number = static_cast<std::int64_t>(random() % 19) - 6;
  if (depth == 0 && random() % 3 == 0) return {number, [=](std::int64_t) { return number; }};
  if (depth == 0) return {symbol, [](std::int64_t n) { return n; }};
  const Twin a = random_twin(random, symbol, depth - 1);
  const Twin b = random_twin(random, symbol, static_cast<int>(random() % depth));
  const std::int64_t divisor = number + 7;
  switch (random() % 8) {
    case 0:
      return {a.expr + b.expr, [=](std::int64_t n) { return a.at(n) + b.at(n); }};
    case 1:
      return {a.expr - b.expr, [=](std::int64_t n) { return a.at(n) - b.at(n); }};
    case 2:
      return {a.expr * number, [=](std::int64_t n) { return a.at(n) * number; }};
    case 3:
      return {floor_div(a.expr, divisor), [=](std::int64_t n) { return floored(a.at(n), divisor); }};
    case 4:
      return {floor_div(a.expr * b.expr, symbol * divisor),
              [=](std::int64_t n) { return floored(a.at(n) * b.at(n), n * divisor); }};
    case 5:
      return {ceil_div(a.expr, divisor), [=](std::int64_t n) { return -floored(-a.at(n), divisor); }};
    case 6:
      return {min(a.expr, b.expr), [=](std::int64_t n) { return std::min(a.at(n), b.at(n)); }};
    default:
      return {max(a.expr, b.expr), [=](std::int64_t n) { return std::max(a.at(n), b.at(n)); }};
  }
}

}  // namespace

TEST_CASE("equal sizes get one form") {
  Symbols symbols;
  const Expr batch = symbols.symbol("batch");
  const Expr seq = symbols.symbol("seq");
  const Expr past = symbols.symbol("past");
  CHECK(in_words(seq * 3 * 4) == "12*seq");
  CHECK(in_words(past + 1 + seq) == "seq+past+1");
  CHECK(in_words(1 - seq) == "1-seq");
  CHECK(floor_div(batch * seq * 768, batch * 64).is(seq * 12));
  CHECK(floor_div(batch * (past + seq) * 8, past + seq).is(batch * 8));
  CHECK(in_words(ceil_div(ceil_div(seq, 2), 2)) == "(seq+3)//4");
  CHECK(max(seq, min(seq, 512)).is(seq));
  CHECK(min(seq, 1).is(1));
  CHECK(in_words(symbols.symbol("past + 1") * 2) == "2*(past + 1)");
}

TEST_CASE("what is not certain is not claimed") {
  Symbols symbols;
  const Expr n = symbols.symbol("n");
  CHECK(differ(n, n + 1));
  CHECK(differ(n, -1, Sizes::may_be_zero));
  CHECK_FALSE(differ(n, 0, Sizes::may_be_zero));
  CHECK_FALSE(differ(n, symbols.symbol("m")));
  CHECK_FALSE(Expr().is(Expr()));
  CHECK_FALSE(differ(Expr(), 3));
  CHECK_FALSE(floor_div(n, 0).is_known());
  CHECK_FALSE((Expr(std::numeric_limits<std::int64_t>::max()) + 1).is_known());
  CHECK_FALSE(is_unbounded(min(n, 512)));

  const Expr rows = symbols.opaque();
  CHECK(in_words(rows * 2) == "?");
  CHECK(floor_div(rows * 6, rows).is(6));
}

TEST_CASE("an expression that keeps growing becomes unknown") {
  Symbols symbols;
  Expr size = symbols.symbol("n");
  for (int i = 0; i < 64; ++i) size = floor_div(size, 3) + floor_div(size, 5);
  CHECK_FALSE(size.is_known());
}

TEST_CASE("simplification never changes a value, and proofs hold") {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  Symbols symbols;
  const Expr n = symbols.symbol("n");
  int proofs = 0;
  int mistakes = 0;
  for (int round = 0; round < 1500; ++round) {
    const Twin a = random_twin(random, n, 3);
    const Twin b = random_twin(random, n, 2);
    const bool is_proven = is_at_most(a.expr, b.expr);
    proofs += static_cast<int>(is_proven);
    for (const std::int64_t size : {1, 2, 3, 5, 8, 13, 40}) {
      if (evaluate(a.expr, n, size).is(a.at(size)) && (!is_proven || a.at(size) <= b.at(size))) continue;
      UNSCOPED_INFO(in_words(a.expr) << " and " << in_words(b.expr) << " at " << size);
      ++mistakes;
    }
  }
  CHECK(mistakes == 0);
  CHECK(proofs > 300);
}

}  // namespace onnxlint
