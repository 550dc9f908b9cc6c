#include "linter/engine/contract.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "linter/text/phrases.h"
#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

constexpr int deepest_type = 32;
constexpr std::string_view spaces = " \t\r\n";

std::string type_name_hint(std::string_view name) {
  if (name == "float32") return "write `float`";
  if (name == "float64") return "write `double`";
  std::vector<std::string_view> known{"seq", "map", "optional", "sparse_tensor"};
  std::ranges::copy(element_type_names(), std::back_inserter(known));
  const std::optional<std::string_view> nearest = nearest_name(name, known);
  return nearest ? fmt::format("did you mean `{}`?", *nearest) : "a type looks like `float[batch,3]`";
}

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : whole_(text), rest_(text) {}

  ExpectedType parse() {
    ExpectedType type = read_type(0);
    skip_spaces();
    if (!rest_.empty()) fail(fmt::format("{} follows its end", quote(rest_)));
    return type;
  }

 private:
  ExpectedType read_type(int depth) {
    if (depth > deepest_type) fail("it nests too deep");
    const std::string_view start = rest_;
    const std::string_view name = take_until("[(),]");
    ExpectedType type;
    if (name == "seq" || name == "optional" || name == "map") {
      type.kind = name == "seq" ? TypeKind::sequence : TypeKind::optional;
      expect('(');
      if (name == "map") {
        type.kind = TypeKind::map;
        type.element = element_named(take_until("[(),]"));
        expect(',');
      }
      type.item.push_back(read_type(depth + 1));
      expect(')');
    } else if (name == "sparse_tensor") {
      expect('(');
      type = read_tensor(take_until("[(),]"));
      type.kind = TypeKind::sparse_tensor;
      expect(')');
    } else {
      type = read_tensor(name);
    }
    type.text = trimmed(start.substr(0, start.size() - rest_.size()));
    return type;
  }

  ExpectedType read_tensor(std::string_view element) {
    ExpectedType type{.element = element_named(element), .shape = std::vector<ExpectedDim>()};
    if (!accept('[')) return type;
    if (accept(']')) return {.element = type.element};
    do {
      type.shape->push_back(read_dim());
    } while (accept(','));
    expect(']');
    return type;
  }

  ExpectedDim read_dim() {
    if (accept('"')) {
      const std::string_view name = take_until("\"");
      expect('"');
      return {.name = std::string(name)};
    }
    const std::string_view word = take_dimension();
    if (word.empty()) fail("a dimension is missing: write a number, a name or `?`");
    if (word == "?") return {};
    std::int64_t size = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), size);
    if (end != word.data() + word.size()) return {.name = std::string(word)};
    if (error != std::errc()) fail(fmt::format("the dimension {} is too large", word));
    if (size < 0) fail("a dimension cannot be negative: write a name for a dynamic size, or `?` for any");
    return {.size = size};
  }

  [[nodiscard]] ElementType element_named(std::string_view name) const {
    if (name.empty()) fail("the element type is missing, as `float` in `float[batch,3]`");
    const std::optional<ElementType> element = parse_element_type(name);
    if (!element) fail(fmt::format("{} is no element type; {}", quote(name), type_name_hint(name)));
    return *element;
  }

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(spaces), rest_.size())); }

  std::string_view take(std::size_t length) {
    const std::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(word.size());
    return trimmed(word);
  }

  std::string_view take_until(std::string_view stops) { return take(rest_.find_first_of(stops)); }

  // The comma of `min(seq,512)` does not end it.
  std::string_view take_dimension() {
    std::size_t end = 0;
    for (int depth = 0; end < rest_.size() && rest_[end] != '[' && rest_[end] != ']'; ++end) {
      if (rest_[end] == ',' && depth <= 0) break;
      depth += int{rest_[end] == '('} - int{rest_[end] == ')'};
    }
    return take(end);
  }

  bool accept(char wanted) {
    skip_spaces();
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char wanted) {
    if (accept(wanted)) return;
    fail(fmt::format("`{}` is missing {}", wanted, rest_.empty() ? "at the end" : "before " + quote(rest_)));
  }

  [[noreturn]] void fail(std::string_view why) const {
    throw std::invalid_argument(fmt::format("{} is not a type: {}", quote(whole_), why));
  }

  std::string_view whole_;
  std::string_view rest_;
};

}  // namespace

ExpectedType parse_expected_type(std::string_view text) { return TypeParser(text).parse(); }

}  // namespace onnxlint
