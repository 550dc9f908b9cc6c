#include "plugins/toml/datum.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "linter/text/formatting.h"

namespace onnxlint::plugins::custom {
namespace {

Datum real_datum(double real, bool is_single) {
  return {.kind = Datum::Kind::number, .is_single = is_single, .number = real};
}

template <class Items, class Convert>
Datum list_of(const Items& items, const Convert& convert) {
  Datum list{.kind = Datum::Kind::list};
  list.items.reserve(items.size());
  for (const auto& item : items) list.items.push_back(convert(item));
  return list;
}

constexpr auto plain = [](const auto& item) { return datum_of(item); };

}  // namespace

Datum datum_of(std::int64_t integer) {
  return {.kind = Datum::Kind::number, .number = static_cast<long double>(integer)};
}

Datum datum_of(std::string_view text) { return {.kind = Datum::Kind::text, .text = std::string(text)}; }

Datum datum_of(const Expr& size) {
  if (const std::optional<std::int64_t> number = size.number()) return datum_of(*number);
  return size.is_explicit() ? Datum{.kind = Datum::Kind::dynamic, .text = in_words(size)} : Datum{};
}

Datum datum_of(const Attribute* attribute, const Model& model) {
  if (!attribute) return {.kind = Datum::Kind::absent};
  if (!attribute->reference.empty()) return {};
  switch (attribute->type) {
    case AttributeType::integer:
      return datum_of(*attribute->integer());
    case AttributeType::real:
      return real_datum(*attribute->real(), true);
    case AttributeType::string:
      return datum_of(*attribute->string());
    case AttributeType::integers:
      return list_of(attribute->list<std::int64_t>(), plain);
    case AttributeType::reals:
      return list_of(attribute->list<float>(), [](float real) { return real_datum(real, true); });
    case AttributeType::strings:
      return list_of(attribute->list<std::string_view>(), plain);
    default:
      const Tensor* const tensor = attribute->tensor();
      Datum elements = tensor ? elements_of({.element = tensor->type, .constant = tensor}, model) : Datum{};
      if (elements.kind == Datum::Kind::unknown) elements.kind = Datum::Kind::opaque;
      return elements;
  }
}

Datum rank_of(const Facts& facts) { return facts.rank() ? datum_of(std::int64_t{std::ssize(*facts.shape)}) : Datum{}; }
Datum shape_of(const Facts& facts) { return facts.rank() ? list_of(*facts.shape, plain) : Datum{}; }
Datum size_of(const Facts& facts) { return datum_of(facts.count()); }

Datum elements_of(const Facts& facts, const Model& model) {
  Datum elements;
  if (const auto integers = known_integers(model, facts)) {
    elements = list_of(*integers, plain);
  } else if (const auto reals = known_reals(model, facts)) {
    elements = list_of(*reals, [&](double real) { return real_datum(real, facts.element != ElementType::float64); });
  } else if (facts.values && is_integer(facts.element)) {
    elements = list_of(*facts.values, plain);
  }
  return facts.rank() == 0U && elements.items.size() == 1 ? elements.items.front() : elements;
}

std::string in_words(const Datum& datum) {
  constexpr std::size_t most_items = 16;
  switch (datum.kind) {
    case Datum::Kind::number:
      if (datum.is_single) return fmt::to_string(static_cast<float>(datum.number));
      if (std::floor(datum.number) == datum.number && std::abs(datum.number) < 0x1p63L) {
        return std::to_string(static_cast<std::int64_t>(datum.number));
      }
      return fmt::to_string(static_cast<double>(datum.number));
    case Datum::Kind::text:
    case Datum::Kind::dynamic:
      return datum.text;
    case Datum::Kind::list: {
      std::vector<std::string> shown;
      for (const Datum& item : std::span(datum.items).first(std::min(most_items, datum.items.size()))) {
        shown.push_back(in_words(item));
      }
      return fmt::format("[{}{}]", separated(shown, ","), datum.items.size() > most_items ? ",..." : "");
    }
    default:
      return "?";
  }
}

std::optional<std::int64_t> parse_position(std::string_view text) {
  std::int32_t position = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), position);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return position;
}

}  // namespace onnxlint::plugins::custom
