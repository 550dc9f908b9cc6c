#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "linter/axes/axis_flow.h"
#include "linter/axes/verdict.h"

namespace onnxlint::axes {

/// Which axes of the inputs are a batch, and what becomes of their samples.
class Batching {
 public:
  /// Why an axis is taken for a batch.
  enum class Evidence : std::uint8_t {
    name,
    letter,  ///< It is the first axis, and called `N` or the like, in a model without layers: it may count points.
    place,   ///< It is the first axis, and free, and has no name that says otherwise.
    fixed,   ///< It is the first axis of the one input that has a number above 1 there.
  };

  struct Batch {
    Batch(Analyses& analyses, std::vector<InputAxis> axes, Evidence why);

    AxisFlow flow;
    Evidence evidence;

    /// "dimension `batch`", or "axis 0 of `x`".
    [[nodiscard]] std::string in_words() const;
    /// Whether there is no doubt that its positions are meant to be kept apart by such a node.
    [[nodiscard]] bool forbids(Meeting meeting) const;
    /// How many axes of an output follow it, as inferred or else as declared.
    [[nodiscard]] std::size_t axes_in(const ValueInfo& output, const Inference& inference) const;
  };

  explicit Batching(Analyses& analyses) : Batching(analyses, {}) {}
  /// `stated` are the axes that the user calls the batch. If there are none, the model must show them.
  Batching(Analyses& analyses, std::vector<InputAxis> stated);

  [[nodiscard]] const std::deque<Batch>& batches() const { return batches_; }
  [[nodiscard]] const Verdict& verdict() const { return verdict_; }

 private:
  std::deque<Batch> batches_;
  Verdict verdict_;
};

/// Each axis of the required inputs that has this size, at most one an input.
std::vector<InputAxis> axes_of_size(const Graph& graph, const Inference& inference, const Expr& size);

}  // namespace onnxlint::axes
