#pragma once

// A condition is read from TOML straight into a function. Its logic has three values, because unknown is not
// evidence: the `not` of an unknown is unknown, and only `yes` is reported.

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "linter/engine/context.h"
#include "linter/text/toml_values.h"

namespace onnxlint::plugins::custom {

using toml_values::Entry;
using Names = std::vector<std::string_view>;

enum class Truth : std::uint8_t { no, unknown, yes };

/// A node or a value, or neither.
struct Part {
  const Node* node = nullptr;
  const Value* value = nullptr;
};

/// What a match with `as` has matched.
struct Capture {
  std::size_t index = 0;  ///< Among the rule's `CaptureName`s.
  Part part;
};

struct CaptureName {
  std::string name;
  bool is_node = false;
};

struct Verdict {
  Verdict() = default;
  Verdict(bool holds) : truth(holds ? Truth::yes : Truth::no) {}  // NOLINT(*-explicit-constructor)

  Truth truth = Truth::unknown;
  std::vector<Capture> captures;
};

/// One rule at work on one model.
struct Evaluation {
  Context& context;
  std::map<std::pair<const void*, const void*>, Verdict> verdicts;  ///< By test and subject.
};

template <class Subject>
using Test = std::function<Verdict(const Subject&, Evaluation&)>;

template <class Items, class Judge>
Verdict holds_for_every(Items&& items, const Judge& judge) {
  Verdict result = true;
  for (const auto& item : std::forward<Items>(items)) {
    const Verdict verdict = judge(item);
    if (verdict.truth == Truth::no) return false;
    result.truth = std::min(result.truth, verdict.truth);
    for (const Capture& capture : verdict.captures) {
      if (std::ranges::count(result.captures, capture.index, &Capture::index) == 0) result.captures.push_back(capture);
    }
  }
  return result;
}

template <class Items, class Judge>
Verdict holds_for_some(Items&& items, const Judge& judge) {
  Verdict result = false;
  for (const auto& item : std::forward<Items>(items)) {
    Verdict verdict = judge(item);
    if (verdict.truth == Truth::yes) return verdict;
    result.truth = std::max(result.truth, verdict.truth);
  }
  return result;
}

template <class Subject>
Test<Subject> all_of(std::vector<Test<Subject>> tests) {
  if (tests.size() == 1) return std::move(tests.front());
  return [tests = std::move(tests)](const Subject& subject, Evaluation& evaluation) {
    return holds_for_every(tests, [&](const Test<Subject>& test) { return test(subject, evaluation); });
  };
}

template <class Subject>
Test<Subject> any_of(std::vector<Test<Subject>> tests) {
  return [tests = std::move(tests)](const Subject& subject, Evaluation& evaluation) {
    return holds_for_some(tests, [&](const Test<Subject>& test) { return test(subject, evaluation); });
  };
}

/// Judges each subject once, so that a value with many consumers does not make a nested match quadratic.
template <class Pointer>
Test<Pointer> remembered(Test<Pointer> test) {
  return [shared = std::make_shared<Test<Pointer>>(std::move(test))](const Pointer& subject, Evaluation& evaluation) {
    const auto [place, is_new] = evaluation.verdicts.try_emplace({shared.get(), subject});
    if (is_new) place->second = (*shared)(subject, evaluation);
    return place->second;
  };
}

[[noreturn]] inline void fail_unknown_key(const Entry& entry, const Names& known) {
  toml_values::fail(entry.key->source(), unknown_name("key", entry.name(), known).what());
}

/// The items of a list that must not be empty.
inline std::vector<Entry> alternatives(const Entry& entry) {
  std::vector<Entry> items = entry.list("a list of conditions");
  if (items.empty()) toml_values::fail(entry.node->source(), quote(entry.name()) + " is an empty list");
  return items;
}

/// Reads a table whose keys must all hold. `read_key` reads those but `any`, `all` and `not`, whose operands go to
/// `read_operand`; it gives no test for a key that it does not know.
template <class Subject>
Test<Subject> read_table(const Entry& table, Names keys, const std::function<Test<Subject>(const Entry&)>& read_key,
                         const std::function<Test<Subject>(const Entry&)>& read_operand) {
  keys.insert(keys.end(), {"any", "all", "not"});
  std::vector<Test<Subject>> tests;
  for (const Entry& entry : table.table()) {
    if (entry.name() == "not") {
      tests.push_back([test = read_operand(entry)](const Subject& subject, Evaluation& evaluation) {
        const Truth truth = test(subject, evaluation).truth;
        return truth == Truth::unknown ? Verdict() : Verdict(truth == Truth::no);
      });
    } else if (entry.name() == "any" || entry.name() == "all") {
      if (entry.node->is_table() && std::ranges::count(keys, "some") > 0) {
        toml_values::fail(entry.key->source(), fmt::format("`{}` joins a list of conditions; for items, write `{}`",
                                                           entry.name(), entry.name() == "any" ? "some" : "every"));
      }
      std::vector<Test<Subject>> operands;
      for (const Entry& item : alternatives(entry)) operands.push_back(read_operand(item));
      tests.push_back(entry.name() == "any" ? any_of(std::move(operands)) : all_of(std::move(operands)));
    } else if (Test<Subject> test = read_key(entry)) {
      tests.push_back(std::move(test));
    } else {
      fail_unknown_key(entry, keys);
    }
  }
  return all_of(std::move(tests));
}

}  // namespace onnxlint::plugins::custom
