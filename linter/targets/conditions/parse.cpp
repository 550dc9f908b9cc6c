#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "linter/model/wording.h"
#include "linter/targets/conditions/condition.h"
#include "linter/targets/type_mask.h"
#include "linter/text/user_error.h"

namespace onnxlint::targets {
namespace {

using Spelling = std::pair<std::string_view, Operation>;

constexpr std::size_t most_tokens = 2000;  // These two bound the recursion, here and in the evaluation.
constexpr std::size_t deepest_nesting = 32;

constexpr auto property_names = std::to_array<std::string_view>(
    {"given", "type", "rank", "shape", "size", "value", "stored", "constant", "foldable", "from_data", "dynamic",
     "declared_rank", "external", "used", "producer", "consumers"});
constexpr auto functions = std::to_array<Spelling>({{"any", Operation::any},
                                                    {"all", Operation::all},
                                                    {"len", Operation::length},
                                                    {"min", Operation::least},
                                                    {"max", Operation::greatest},
                                                    {"sum", Operation::sum},
                                                    {"product", Operation::product},
                                                    {"floor", Operation::floor},
                                                    {"axis", Operation::axis},
                                                    {"first", Operation::first},
                                                    {"given", Operation::given}});
constexpr auto comparisons = std::to_array<Spelling>({{"==", Operation::equal},
                                                      {"!=", Operation::unequal},
                                                      {"<", Operation::less},
                                                      {"<=", Operation::at_most},
                                                      {">", Operation::greater},
                                                      {">=", Operation::at_least},
                                                      {"in", Operation::among}});
constexpr auto sums = std::to_array<Spelling>({{"+", Operation::plus}, {"-", Operation::minus}});
constexpr auto products =
    std::to_array<Spelling>({{"*", Operation::times}, {"/", Operation::divided}, {"%", Operation::remainder}});

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }
bool is_name_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::size_t token_length(std::string_view text) {
  if (text[0] == '\'' || text[0] == '"') {
    const std::size_t end = text.find(text[0], 1);
    if (end == std::string_view::npos) throw UserError("the condition has a quote that is not closed");
    return end + 1;
  }
  if (is_digit(text[0])) {
    double ignored = 0;
    return static_cast<std::size_t>(std::from_chars(text.begin(), text.end(), ignored).ptr - text.begin());
  }
  if (is_name_letter(text[0])) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_name_letter) - text.begin());
  }
  return std::string_view("=!<>").find(text[0]) != std::string_view::npos && text.substr(1).starts_with('=') ? 2 : 1;
}

Term literal(double number) { return {.number = number}; }

template <class... Terms>
Term apply(Operation operation, Terms... operands) {
  Term term{.operation = operation};
  (term.operands.push_back(std::move(operands)), ...);
  return term;
}

// A misspelt type would make a comparison false for ever.
void check_type_names(const Term& subject, const Term& names) {
  if (subject.operation != Operation::property || subject.property != Property::type) return;
  if (names.operation == Operation::text) parse_types(names.text, {});
  if (names.operation != Operation::list) return;
  for (const Term& name : names.operands) check_type_names(subject, name);
}

class Parser {
 public:
  Parser(std::string_view text, std::vector<std::string>& attributes) : rest_(text), attributes_(attributes) {
    advance();
  }

  Term whole() {
    Term term = expression();
    if (!token_.empty()) fail("`and`, `or` or a comparison such as `==`");
    return term;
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
    if (token_.empty() || !is_name_letter(token_[0]) || is_digit(token_[0]) || is_keyword) fail("a name or a value");
    return advance();
  }

  Term expression() {
    if (++depth_ > deepest_nesting) throw UserError("the condition is nested too deeply");
    Term term = conjunction();
    while (accept("or")) term = apply(Operation::either, std::move(term), conjunction());
    --depth_;
    return term;
  }

  Term conjunction() {
    Term term = negation();
    while (accept("and")) term = apply(Operation::both, std::move(term), negation());
    return term;
  }

  Term negation() { return accept("not") ? apply(Operation::negation, negation()) : comparison(); }

  Term comparison() {
    Term left = sum();
    const bool is_negated = accept("not");
    if (is_negated && token_ != "in") fail("`in`");
    const std::optional<Operation> operation = accept(comparisons);
    if (!operation) return left;
    Term right = sum();
    check_type_names(left, right);
    check_type_names(right, left);
    Term term = apply(*operation, std::move(left), std::move(right));
    term.number = is_negated ? 1 : 0;
    return term;
  }

  Term sum() {
    Term term = product();
    while (const auto operation = accept(sums)) term = apply(*operation, std::move(term), product());
    return term;
  }

  Term product() {
    Term term = signed_term();
    while (const auto operation = accept(products)) term = apply(*operation, std::move(term), signed_term());
    return term;
  }

  Term signed_term() { return accept("-") ? apply(Operation::minus, literal(0), subscripted()) : subscripted(); }

  Term subscripted() {
    Term term = primary();
    while (accept("[")) {
      Term start = token_ == ":" ? literal(0) : expression();
      if (accept(":")) {
        term = apply(Operation::slice, std::move(term), std::move(start), token_ == "]" ? literal(1e18) : expression());
      } else {
        term = apply(Operation::item, std::move(term), std::move(start));
      }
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
      return {.operation = Operation::text, .text = std::string(quoted.substr(1, quoted.size() - 2))};
    }
    if (!token_.empty() && is_digit(token_[0])) return number();
    return named(name());
  }

  Term number() {
    const std::string_view digits = advance();
    double value = 0;
    if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc()) {
      throw UserError(fmt::format("the number {} is out of range", digits));
    }
    // Attributes are single precision, and `alpha == 0.2` must hold.
    return literal(value == std::floor(value) ? value : static_cast<float>(value));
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
    if (word == "opset") return {.operation = Operation::opset};
    if (word == "rounds_up") return {.operation = Operation::rounds_up};
    if (word == "inputs" || word == "outputs") {
      const Side side = word == "inputs" ? Side::input : Side::output;
      return token_ == "." ? property(side, std::nullopt) : Term{.operation = Operation::count, .side = side};
    }
    if (word == "input") return property(Side::input, position());
    if (word == "output") return property(Side::output, position());
    if (word == "body_input") return property(Side::body_input, position());
    return attribute(Operation::attribute, word);
  }

  Term attribute(Operation operation, std::string_view word) {
    attributes_.emplace_back(word);
    return {.operation = operation, .text = std::string(word)};
  }

  std::size_t position() {
    expect("[");
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(token_.begin(), token_.end(), index);
    if (error != std::errc() || end != token_.end()) fail("a position, counted from 0");
    advance();
    expect("]");
    return index;
  }

  Term property(Side side, std::optional<std::size_t> index) {
    const auto next_word = [&] {
      if (!accept(".")) fail("a property such as `.rank`");
      return name();
    };
    std::vector<std::size_t> upstream;
    std::string_view word = next_word();
    for (; index && word == "input"; word = next_word()) upstream.push_back(position());
    const auto* found = std::ranges::find(property_names, word);
    if (found == property_names.end()) throw unknown_name("property", word, property_names);
    return {.operation = Operation::property,
            .side = side,
            .position = index,
            .upstream = std::move(upstream),
            .property = static_cast<Property>(found - property_names.begin())};
  }

  Term call(std::string_view word) {
    const auto* found = std::ranges::find(functions, word, &Spelling::first);
    if (found == functions.end()) {
      std::vector<std::string_view> names;
      std::ranges::transform(functions, std::back_inserter(names), &Spelling::first);
      throw unknown_name("function", word, names);
    }
    if (found->second == Operation::given) {
      Term term = attribute(Operation::given, name());
      expect(")");
      return term;
    }
    Term term = items(found->second, ")");
    if (found->second == Operation::first ? term.operands.empty() : term.operands.size() != 1) {
      throw UserError(fmt::format("{} takes one argument, not {}", quote(word), term.operands.size()));
    }
    return term;
  }

  std::string_view rest_;
  std::string_view token_;
  std::vector<std::string>& attributes_;
  std::size_t tokens_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

Condition::Condition(std::string_view text) : root_(Parser(text, attributes_).whole()) {}

}  // namespace onnxlint::targets
