#pragma once

#include <utility>
#include <vector>

#include "linter/structure/walker.h"

namespace onnxlint {

/// A forward analysis with a `State` for each value. A domain derives from it, defines `source`, `transfer`, `join` and
/// `widen`, and calls `walk`. Inside a function or a loop, a value keeps the state of the latest visit.
template <class State>
class Dataflow : public Walker {
 public:
  /// `unknown` if the value is null, undefined or not visited yet.
  [[nodiscard]] const State& of(const Value* value) const { return value ? states_[value->id] : unknown_; }

 protected:
  /// Takes `Analyses`, or a rule's `Context`.
  Dataflow(auto& analyses, State unknown)
      : Walker(analyses.model(), analyses.template get<Definitions>(), analyses.template get<Schedule>()),
        unknown_(std::move(unknown)),
        states_(analyses.model().value_count, unknown_) {}

  /// Of a value that no node computes: an input or an initializer.
  virtual State source(const Value& value) = 0;
  /// Of a value that is either of two.
  virtual State join(const State& a, const State& b) = 0;
  /// Makes `carried` cover `next`, the result of the given round of a loop, and says whether it changed. Rounds count
  /// from 1. A domain whose states can grow without end must jump ahead after a few.
  virtual bool widen(State& carried, const State& next, std::size_t round) = 0;

  /// A domain that knows of axes overrides this, for slices and stacks.
  virtual State pass(const Passage& passage) {
    if (passage.kind == Passage::Kind::opaque) return unknown_;
    return passage.or_from ? join(of(passage.from), of(passage.or_from)) : of(passage.from);
  }

  void enter(const Crossing& crossing) override { pass_all(crossing); }
  /// A domain that follows control as well as data overrides this, and reads the deciders.
  void leave(const Crossing& crossing) override { pass_all(crossing); }

  void set(const Value* value, State state) {
    if (value) states_[value->id] = std::move(state);
  }

  [[nodiscard]] std::vector<State> take_states() { return std::move(states_); }

 private:
  void pass_all(const Crossing& crossing) {
    for (const Passage& passage : crossing.passages) set(passage.to, pass(passage));
  }

  void start(const Value& value) final { set(&value, source(value)); }

  bool carry(std::span<const Passage> passages, std::size_t round) final {
    // Copied first, since a body may return one of its parameters in the place of another.
    std::vector<State> next;
    next.reserve(passages.size());
    for (const Passage& passage : passages) next.push_back(of(passage.from));
    bool has_changed = false;
    for (std::size_t i = 0; i < passages.size(); ++i) {
      if (widen(states_[passages[i].to->id], next[i], round)) has_changed = true;
    }
    return has_changed;
  }

  State unknown_;
  std::vector<State> states_;  // By value id.
};

}  // namespace onnxlint
