#include "linter/targets/condition.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "linter/conditions/evaluator.h"
#include "linter/conditions/facts.h"
#include "linter/model/graph.h"
#include "linter/model/wording.h"
#include "linter/targets/type_mask.h"
#include "linter/targets/vocabulary.h"
#include "linter/text/characters.h"
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"

namespace onnxlint::targets {
namespace {

namespace facts = conditions::facts;
using conditions::about;
using conditions::Datum;
using conditions::datum_of;
using conditions::Operation;
using conditions::Term;
using Spelling = std::pair<std::string_view, Operation>;

constexpr std::size_t most_tokens = 2000;  // These two bound the recursion, here and in the evaluation.
constexpr std::size_t deepest_nesting = 32;

constexpr auto functions = std::to_array<Spelling>({{"any", Operation::both},
                                                    {"all", Operation::all},
                                                    {"len", Operation::length},
                                                    {"min", Operation::least},
                                                    {"max", Operation::greatest},
                                                    {"sum", Operation::plus},
                                                    {"product", Operation::times},
                                                    {"floor", Operation::floor},
                                                    {"axis", Operation::axis},
                                                    {"first", Operation::first},
                                                    {"given", Operation::fact}});
constexpr auto comparisons = std::to_array<Spelling>({{"==", Operation::equal},
                                                      {"!=", Operation::unequal},
                                                      {"<", Operation::less},
                                                      {"<=", Operation::at_most},
                                                      {">", Operation::greater},
                                                      {">=", Operation::at_least},
                                                      {"in", Operation::among}});
constexpr auto disjunctions = std::to_array<Spelling>({{"or", Operation::either}});
constexpr auto conjunctions = std::to_array<Spelling>({{"and", Operation::both}});
constexpr auto sums = std::to_array<Spelling>({{"+", Operation::plus}, {"-", Operation::minus}});
constexpr auto products =
    std::to_array<Spelling>({{"*", Operation::times}, {"/", Operation::divided}, {"%", Operation::remainder}});

bool is_name_letter(char letter) { return is_ascii_alnum(letter) || letter == '_'; }

std::size_t token_length(std::string_view text) {
  if (text[0] == '\'' || text[0] == '"') {
    const std::size_t end = text.find(text[0], 1);
    if (end == std::string_view::npos) throw UserError("the condition has a quote that is not closed");
    return end + 1;
  }
  if (is_ascii_digit(text[0])) {
    double ignored = 0;
    return static_cast<std::size_t>(std::from_chars(text.begin(), text.end(), ignored).ptr - text.begin());
  }
  if (is_name_letter(text[0])) return leading_run(text, is_name_letter).size();
  return std::string_view("=!<>").find(text[0]) != std::string_view::npos && text.substr(1).starts_with('=') ? 2 : 1;
}

Term literal(double number) { return {.literal = datum_of(number)}; }

// A misspelt type would make a comparison false for ever.
void check_type_names(const Term& subject, const Term& names) {
  if (subject.name != "type") return;
  if (names.literal.is(Datum::Kind::text)) parse_types(names.literal.text, {});
  if (names.operation != Operation::list) return;
  for (const Term& name : names.operands) check_type_names(subject, name);
}

// An optimizer fuses nodes only across a value that nothing else needs.
Datum only_reader(const Value& value, Analyses& /*analyses*/) {
  return datum_of(value.uses.size() == 1 && !value.is_output ? value.uses.front().node : nullptr);
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) { advance(); }

  Condition whole() && {
    condition_.root = expression();
    if (!token_.empty()) fail("`and`, `or` or a comparison such as `==`");
    return std::move(condition_);
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    throw UserError(token_.empty() ? fmt::format("the condition ends where it needs {}", expected)
                                   : fmt::format("the condition has {} where it needs {}", quote(token_), expected));
  }

  std::string_view advance() {
    if (++tokens_ > most_tokens) throw UserError("the condition is too long; split it into several restrictions");
    const std::string_view passed = token_;
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    token_ = rest_.substr(0, rest_.empty() ? 0 : token_length(rest_));
    rest_.remove_prefix(token_.size());
    return passed;
  }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  std::optional<Operation> accept(std::span<const Spelling> spellings) {
    const auto found = std::ranges::find(spellings, token_, &Spelling::first);
    if (found == spellings.end()) return std::nullopt;
    advance();
    return found->second;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(quote(token));
  }

  std::string_view name() {
    const bool is_keyword = token_ == "and" || token_ == "or" || token_ == "not" || token_ == "in";
    if (token_.empty() || !is_name_letter(token_[0]) || is_ascii_digit(token_[0]) || is_keyword)
      fail("a name or a value");
    return advance();
  }

  // Operands that `joiners` join from the left.
  Term chain(std::span<const Spelling> joiners, Term (Parser::*operand)()) {
    Term term = (this->*operand)();
    while (const auto operation = accept(joiners)) term = term_of(*operation, std::move(term), (this->*operand)());
    return term;
  }

  Term expression() {
    if (++depth_ > deepest_nesting) throw UserError("the condition is nested too deeply");
    Term term = chain(disjunctions, &Parser::conjunction);
    --depth_;
    return term;
  }

  Term conjunction() { return chain(conjunctions, &Parser::negation); }
  Term negation() { return accept("not") ? term_of(Operation::negation, negation()) : comparison(); }

  Term comparison() {
    Term left = sum();
    const bool is_negated = accept("not");
    if (is_negated && token_ != "in") fail("`in`");
    const std::optional<Operation> operation = accept(comparisons);
    if (!operation) return left;
    Term right = sum();
    check_type_names(left, right);
    check_type_names(right, left);
    return term_of(is_negated ? Operation::not_among : *operation, std::move(left), std::move(right));
  }

  Term sum() { return chain(sums, &Parser::product); }
  Term product() { return chain(products, &Parser::signed_term); }
  Term signed_term() { return accept("-") ? term_of(Operation::minus, literal(0), subscripted()) : subscripted(); }

  Term subscripted() {
    Term term = primary();
    while (accept("[")) {
      term = term_of(Operation::item, std::move(term), token_ == ":" ? literal(0) : expression());
      if (accept(":")) term.operands.push_back(token_ == "]" ? literal(1e18) : expression());
      expect("]");
    }
    return term;
  }

  Term primary() {
    if (accept("(")) {
      Term term = expression();
      expect(")");
      return term;
    }
    if (accept("[")) return items(Operation::list, "]");
    if (token_.starts_with('\'') || token_.starts_with('"')) {
      const std::string_view quoted = advance();
      return {.literal = datum_of(quoted.substr(1, quoted.size() - 2))};
    }
    if (!token_.empty() && is_ascii_digit(token_[0])) return number();
    return named(name());
  }

  Term number() {
    const std::string_view digits = advance();
    const std::optional<double> value = number_in<double>(digits);
    if (!value) throw UserError(fmt::format("the number {} is out of range", digits));
    // Attributes are single precision, and `alpha == 0.2` must hold.
    return literal(value == std::floor(*value) ? *value : static_cast<float>(*value));
  }

  Term items(Operation operation, std::string_view closer) {
    Term term{.operation = operation};
    while (!accept(closer)) {
      term.operands.push_back(expression());
      if (token_ != closer && !accept(",")) fail(fmt::format("`,` or {}", quote(closer)));
    }
    return term;
  }

  Term named(std::string_view word) {
    if (accept("(")) return call(word);
    if (word == "true" || word == "false") return literal(word == "true" ? 1 : 0);
    if (word == "opset") return about(facts::opset);
    if (word == "rounds_up") {
      condition_.reads_shapes = true;
      return about(facts::rounds_up);
    }
    if (word == "node" && accept(".")) return about(node_property(name()));
    if (word == "inputs" || word == "outputs") {
      const conditions::Fact values = values_named(word.substr(0, word.size() - 1), std::nullopt);
      return token_ == "." ? property_of(values, true) : about(values, about(facts::item_count));
    }
    if (word != "input" && word != "output" && word != "body_input") return attribute(word, false);
    return property_of(values_named(word, position()), false);
  }

  Term attribute(std::string_view word, bool is_given) {
    return attribute_term(condition_.attributes.emplace_back(word), is_given);
  }

  std::size_t position() {
    expect("[");
    const auto index = number_in<std::size_t>(token_);
    if (!index) fail("a position, counted from 0");
    advance();
    expect("]");
    return *index;
  }

  // Reads what follows a value, or a list of them.
  Term property_of(const conditions::Fact& subject, bool is_list) {
    if (!accept(".")) fail("a property such as `.rank`");
    const std::string_view word = name();
    Term rest;
    conditions::Fact neighbour;  // The node that `rest` is about, unless it is about the value itself.
    const bool leaves_the_value = !is_list && (word == "input" || word == "output" || word == "attribute");
    if (leaves_the_value && word == "attribute") {
      expect(".");
      neighbour = facts::producer;
      rest = attribute_term(std::string(name()), false);
    } else if (leaves_the_value) {
      const auto index = static_cast<std::int64_t>(std::min<std::uint64_t>(position(), INT64_MAX));
      neighbour = word == "input" ? facts::producer : only_reader;
      rest = property_of(facts::port(word == "input" ? facts::Side::input : facts::Side::output, index), false);
    } else {
      const Property& property = find_property(word);
      condition_.reads_shapes |= property.reads_shapes;
      rest = property.term();
    }
    const std::string_view property_name = rest.name;
    if (is_list) rest = term_of(Operation::map, std::move(rest));
    if (leaves_the_value) rest = about(neighbour, std::move(rest));
    Term term = about(subject, std::move(rest));
    term.name = property_name;
    return term;
  }

  Term call(std::string_view word) {
    const Operation operation = find_named("function", word, functions, &Spelling::first).second;
    if (word == "given") {
      Term term = attribute(name(), true);
      expect(")");
      return term;
    }
    Term term = items(operation, ")");
    if (operation == Operation::first ? term.operands.empty() : term.operands.size() != 1) {
      throw UserError(fmt::format("{} takes one argument, not {}", quote(word), term.operands.size()));
    }
    if (operation == Operation::axis) {
      condition_.reads_shapes = true;
      term.operands.push_back(about(facts::port(facts::Side::input, 0), about(facts::rank)));
    }
    return term;
  }

  std::string_view rest_;
  std::string_view token_;
  Condition condition_;
  std::size_t tokens_ = 0;
  std::size_t depth_ = 0;
};

Datum subject_of(const Node* node) { return node ? datum_of(node) : Datum{.kind = Datum::Kind::model}; }

}  // namespace

Condition parse_condition(std::string_view text) { return Parser(text).whole(); }

conditions::Truth Condition::holds(const Node* node, Analyses& analyses) const {
  return conditions::Evaluator(analyses).holds(root, subject_of(node));
}

std::vector<std::string> Condition::evidence(const Node* node, Analyses& analyses) const {
  return conditions::Evaluator(analyses).evidence(root, subject_of(node));
}

}  // namespace onnxlint::targets
