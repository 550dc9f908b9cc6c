#pragma once

#include <deque>
#include <span>
#include <vector>

#include "linter/gates/gauge.h"

namespace onnxlint::gates {

/// A node at which another path meets the one that most of the layers lie on.
struct Join {
  enum class Effect : std::uint8_t {
    chooses,  ///< Between results: `Where`, `If`, an index, or the rounds of a loop.
    scales,
    shifts,
    writes,  ///< Any other way to change the result itself.
    feeds,   ///< It is one more feature for a later layer to weigh.
  };

  const Signal* result = nullptr;
  const Signal* side = nullptr;
  const Signal* main = nullptr;
  Effect effect = Effect::writes;
  /// What the side path chooses when it fires, or else any constant that the node is given.
  Operand offered;
  bool routes = false;  ///< The choice is between the results of different layers.
};

/// The flow of the inputs' data through a model.
class Trace {
 public:
  Trace(Analyses& analyses, const Gauge& gauge);

  [[nodiscard]] const std::deque<Signal>& signals() const { return signals_; }
  [[nodiscard]] std::span<const Signal* const> operands_of(const Signal& signal) const {
    return std::span(operands_).subspan(signal.first_operand, signal.operand_count);
  }
  [[nodiscard]] std::span<const Join> joins() const { return joins_; }

  /// What becomes of a signal.
  struct Fate {
    const Signal* next = nullptr;       ///< On a way to `output`.
    const ValueInfo* output = nullptr;  ///< Null if it reaches none.
    bool meets_layer = false;           ///< On that way.
    bool is_read_by_layers = false;     ///< As data, and not through a test.
    bool is_main = false;               ///< A learned output mainly comes from it.
  };
  [[nodiscard]] const Fate& fate(const Signal& signal) const { return fates_[signal.id]; }
  /// The signals of the outputs that depend on data.
  [[nodiscard]] std::span<const Signal* const> results() const { return results_; }

 private:
  class Flow;

  void follow_back(const Graph& graph, const Flow& flow, const Gauge& gauge);

  std::deque<Signal> signals_;
  std::vector<const Signal*> operands_;
  std::vector<Join> joins_;
  std::vector<Fate> fates_;
  std::vector<const Signal*> results_;
};

}  // namespace onnxlint::gates
