#include "plugins/toml/comparison.h"

#include <cmath>
#include <ranges>

#include "linter/text/glob.h"

namespace onnxlint::plugins::custom {
namespace {

using Kind = Datum::Kind;

bool is_missing(const Datum& datum) {
  return datum.kind == Kind::unknown || datum.kind == Kind::absent || datum.kind == Kind::opaque;
}

bool is_text(Holds holds) { return holds == Holds::text || holds == Holds::domains; }

// A test of one item holds for a list if it holds for each: `strides = 1`.
Test<Datum> itemwise(std::function<Verdict(const Datum&)> judge) {
  return [judge = std::move(judge)](const Datum& datum, Evaluation& /*evaluation*/) {
    const auto known = [&](const Datum& item) { return is_missing(item) ? Verdict() : judge(item); };
    if (datum.kind != Kind::list) return known(datum);
    return datum.items.empty() ? Verdict() : holds_for_every(datum.items, known);
  };
}

long double read_number(const Entry& entry) {
  if (const auto* const integer = entry.node->as_integer()) return static_cast<long double>(integer->get());
  if (const auto* const truth = entry.node->as_boolean()) return truth->get() ? 1 : 0;
  const auto* const real = entry.node->as_floating_point();
  if (!real || std::isnan(real->get())) entry.fail_expecting("a number");
  return real->get();
}

long double rounded_as(const Datum& datum, long double number) {
  return datum.is_single ? static_cast<float>(number) : number;
}

Test<Datum> read_literal(const Entry& entry, Holds holds) {
  if (is_text(holds) || (holds == Holds::anything && entry.node->is_string())) {
    const std::string_view text =
        holds == Holds::domains ? domain_name(entry.string()) : std::string_view(entry.string());
    return itemwise([pattern = NameGlob(text)](const Datum& item) {
      return item.kind != Kind::number && pattern.matches(item.text);
    });
  }
  return itemwise([number = read_number(entry)](const Datum& item) {
    return item.kind == Kind::number && item.number == rounded_as(item, number);
  });
}

// For a list, one condition for each position; for anything else, alternatives.
Test<Datum> read_list(const Entry& entry, Holds holds) {
  std::vector<Test<Datum>> tests;
  for (const Entry& item : entry.list()) tests.push_back(read_datum_test(item, holds));
  if (tests.empty() && is_text(holds)) alternatives(entry);
  return [tests, either = any_of(tests)](const Datum& datum, Evaluation& evaluation) -> Verdict {
    if (is_missing(datum)) return {};
    if (datum.kind != Kind::list) return either(datum, evaluation);
    if (datum.items.size() != tests.size()) return false;
    return holds_for_every(std::views::iota(std::size_t{0}, tests.size()),
                           [&](std::size_t index) { return tests[index](datum.items[index], evaluation); });
  };
}

Test<Datum> read_bound(const Entry& entry, bool (*holds)(long double number, long double bound)) {
  return itemwise([holds, bound = read_number(entry)](const Datum& item) -> Verdict {
    if (item.kind == Kind::dynamic) return {};
    return item.kind == Kind::number && holds(item.number, rounded_as(item, bound));
  });
}

Test<Datum> read_numeric_key(const Entry& entry) {
  using Number = long double;
  if (entry.name() == "min") return read_bound(entry, [](Number number, Number bound) { return number >= bound; });
  if (entry.name() == "max") return read_bound(entry, [](Number number, Number bound) { return number <= bound; });
  if (entry.name() == "multiple-of") {
    if (entry.count() == 0) entry.fail_expecting("a whole number from 1 up");
    return read_bound(entry, [](Number number, Number factor) { return std::fmod(number, factor) == 0; });
  }
  if (entry.name() != "dynamic") return {};
  const bool wanted = entry.boolean();
  return [wanted, is_fixed = itemwise([](const Datum& item) { return item.kind != Kind::dynamic; })](
             const Datum& datum, Evaluation& evaluation) {
    if (datum.kind == Kind::list && datum.items.empty()) return Verdict(!wanted);
    const Truth fixed = is_fixed(datum, evaluation).truth;
    return fixed == Truth::unknown ? Verdict() : Verdict((fixed == Truth::no) == wanted);
  };
}

// Takes anything else for a list of one.
Test<Datum> of_items(std::function<Verdict(std::span<const Datum>, Evaluation&)> judge) {
  return [judge = std::move(judge)](const Datum& datum, Evaluation& evaluation) {
    if (is_missing(datum)) return Verdict();
    return judge(datum.kind == Kind::list ? std::span(datum.items) : std::span(&datum, 1), evaluation);
  };
}

Test<Datum> read_list_key(const Entry& entry, Holds holds) {
  using Items = std::span<const Datum>;
  if (entry.name() == "count") {
    return of_items([test = read_datum_test(entry, Holds::numbers)](Items items, Evaluation& evaluation) {
      return test(datum_of(std::int64_t{std::ssize(items)}), evaluation);
    });
  }
  if (entry.name() == "some" || entry.name() == "every") {
    const bool is_every = entry.name() == "every";
    return of_items([is_every, test = read_datum_test(entry, holds)](Items items, Evaluation& evaluation) {
      const auto judge = [&](const Datum& item) { return test(item, evaluation); };
      return is_every ? holds_for_every(items, judge) : holds_for_some(items, judge);
    });
  }
  const std::optional<std::int64_t> position = parse_position(entry.name());
  if (!position) return {};
  return of_items([position, test = read_datum_test(entry, holds)](Items items, Evaluation& evaluation) {
    const Datum* const item = item_at(items, *position);
    return test(item ? *item : Datum{.kind = Kind::absent}, evaluation);
  });
}

}  // namespace

Test<Datum> read_datum_test(const Entry& entry, Holds holds) {
  if (entry.node->is_array()) return read_list(entry, holds);
  if (!entry.node->is_table()) return read_literal(entry, holds);

  Names keys{"present", "count", "some", "every"};
  if (!is_text(holds)) keys.insert(keys.begin(), {"min", "max", "multiple-of", "dynamic"});
  const auto read_key = [&](const Entry& inner) -> Test<Datum> {
    if (inner.name() == "present") {
      return [wanted = inner.boolean()](const Datum& datum, Evaluation& /*evaluation*/) {
        return datum.kind == Kind::unknown ? Verdict() : Verdict((datum.kind != Kind::absent) == wanted);
      };
    }
    if (Test<Datum> test = read_list_key(inner, holds)) return test;
    return is_text(holds) ? Test<Datum>() : read_numeric_key(inner);
  };
  return read_table<Datum>(entry, keys, read_key, [&](const Entry& inner) { return read_datum_test(inner, holds); });
}

}  // namespace onnxlint::plugins::custom
