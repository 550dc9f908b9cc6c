#pragma once

#include <map>

#include "linter/conditions/term.h"

namespace onnxlint::conditions {

/// Evaluates terms on the parts of one model. What is `remembered` lasts as long as it does, and so must the terms.
class Evaluator {
 public:
  explicit Evaluator(Analyses& analyses) : analyses_(analyses) {}

  Truth holds(const Term& term, const Datum& subject);
  /// What a `capture` kept on the way by which the last condition held; absent if none did.
  [[nodiscard]] Datum captured(std::size_t number) const;
  /// The notes of the first few facts that decide the condition.
  std::vector<std::string> evidence(const Term& term, const Datum& subject);
  Datum value_of(const Term& term, const Datum& it);

 private:
  using Captures = std::vector<std::pair<std::size_t, Datum>>;

  Truth test(const Term& term, const Datum& it);
  Truth test_once(const Term& term, const Datum& it);
  Truth test_pattern(const Term& term, const Datum& it);
  template <class Items, class Test>
  Truth test_alternatives(const Items& items, const Test& test_item);
  Datum read(const Term& term, const Datum& it);
  void capture(std::size_t number, const Datum& datum);

  Analyses& analyses_;
  Captures captures_;
  std::vector<std::string> notes_;
  std::size_t most_notes_ = 0;
  std::map<std::pair<const Term*, const void*>, std::pair<Truth, Captures>> remembered_;  ///< By term and subject.
};

}  // namespace onnxlint::conditions
