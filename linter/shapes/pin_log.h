#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <vector>

#include "linter/shapes/results.h"

namespace onnxlint {

/// Fills a list with the first pin of each dynamic size, and looks pins up without a search through it.
class PinLog {
 public:
  explicit PinLog(std::vector<Pin>& pins) : pins_(pins) {}

  /// Its size must have no pin yet.
  void add(const Pin& pin) {
    positions_.emplace(key_of(pin.dynamic), pins_.size());
    if (pin.solutions) solved_.emplace(key_of(symbols_in(pin.dynamic).front()), pins_.size());
    pins_.push_back(pin);
    for (const Expr& symbol : symbols_in(pin.dynamic)) symbols_.insert(key_of(symbol));
  }

  /// Null if there is none. Valid until the next `add`.
  [[nodiscard]] const Pin* find(const Expr& dynamic) const {
    const auto found = positions_.find(key_of(dynamic));
    return found == positions_.end() ? nullptr : &pins_[found->second];
  }

  /// Whether a symbol of `expr` occurs in a pinned size.
  [[nodiscard]] bool constrains(const Expr& expr) const {
    return !pins_.empty() &&
           std::ranges::any_of(symbols_in(expr), [&](const Expr& symbol) { return symbols_.contains(key_of(symbol)); });
  }

  /// The numbers that `expr` can be, given the pins. Empty if they do not say.
  [[nodiscard]] std::vector<std::int64_t> sizes_of(const Expr& expr) const {
    if (expr.number()) return {*expr.number()};
    const std::vector<Expr> symbols = symbols_in(expr);
    const auto found = symbols.size() == 1 ? solved_.find(key_of(symbols.front())) : solved_.end();
    if (found == solved_.end()) return {};
    const Pin& pin = pins_[found->second];
    const auto [least, most] = *pin.solutions;
    const std::optional<std::int64_t> size = evaluate(expr, symbols.front(), least).number();
    if (least != most || !size) return {};
    if (!pin.by_broadcast) return {*size};
    const std::optional<std::int64_t> at_one = evaluate(expr, symbols.front(), 1).number();
    return at_one && pin.dynamic.is(symbols.front()) ? std::vector{*size, *at_one} : std::vector<std::int64_t>();
  }

 private:
  using Key = std::vector<Term>;

  static Key key_of(const Expr& expr) { return Polynomial(expr).terms; }

  std::vector<Pin>& pins_;
  std::map<Key, std::size_t> positions_;
  std::map<Key, std::size_t> solved_;  // By symbol.
  std::set<Key> symbols_;
};

}  // namespace onnxlint
