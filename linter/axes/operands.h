#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint::axes {

/// What inference and the schemas know of one node.
class Operands {
 public:
  Operands(const Node& node, const Inference& inference, const Definitions& definitions)
      : node_(node), inference_(inference), definitions_(definitions) {}

  [[nodiscard]] const Node& node() const { return node_; }
  [[nodiscard]] const Inference& inference() const { return inference_; }
  [[nodiscard]] std::int64_t version() const { return definitions_.version(node_); }

  [[nodiscard]] const Facts& facts(std::size_t input) const { return inference_.of(node_.input(input)); }
  [[nodiscard]] const Facts& result_facts(std::size_t output = 0) const { return inference_.of(node_.output(output)); }
  /// These are empty if the rank is unknown.
  [[nodiscard]] Dims dims(std::size_t input) const { return dims_of(facts(input)); }
  [[nodiscard]] Dims result_dims(std::size_t output = 0) const { return dims_of(result_facts(output)); }
  [[nodiscard]] int rank(std::size_t input) const { return static_cast<int>(dims(input).size()); }
  [[nodiscard]] int result_rank() const { return static_cast<int>(result_dims().size()); }

  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name) const {
    return definitions_.integer(node_, name);
  }
  [[nodiscard]] bool flag(std::string_view name) const { return integer(name).value_or(0) != 0; }
  [[nodiscard]] std::string_view text(std::string_view name) const {
    return definitions_.string(node_, name).value_or("");
  }
  /// The attribute `axis`, counted from the front of an input. Absent if it is unknown or out of range.
  [[nodiscard]] std::optional<int> axis(std::size_t input = 0) const {
    return from_front(integer("axis"), rank(input));
  }
  /// A list of axes, as `Inference::list` finds it, counted from the front.
  [[nodiscard]] std::optional<std::vector<int>> axes(std::size_t input, int rank) const;
  /// Where a Transpose puts an axis of its input. Absent if `perm` leaves it out.
  [[nodiscard]] std::optional<int> transposed(int axis) const;

  static std::optional<int> from_front(std::optional<std::int64_t> axis, int rank) {
    if (!axis || *axis < -rank || *axis >= rank) return std::nullopt;
    return static_cast<int>(*axis < 0 ? *axis + rank : *axis);
  }
  static Dims dims_of(const Facts& facts) { return facts.rank() ? *facts.shape : Dims(); }

 private:
  const Node& node_;
  const Inference& inference_;
  const Definitions& definitions_;
};

/// What a Slice takes of one axis. Its bounds are as the node gives them, and may be unknown.
struct Cut {
  int axis = 0;
  Expr start;
  Expr step;
};

/// Absent if not even the axes are known.
std::optional<std::vector<Cut>> cuts_of(const Operands& slice);

/// One character for each axis.
struct EinsumLabels {
  std::vector<std::string> inputs;
  std::string result;
};

/// Absent unless every rank is known, and fits the equation.
std::optional<EinsumLabels> labels_of(const Operands& einsum);

/// The elements of a small integer tensor, some of which may be unknown. Empty if their number is unknown too.
std::vector<Expr> elements_of(const Value* value, const Inference& inference);

/// The value that this one is a copy or a cast of.
const Value* uncopied(const Value* value);

}  // namespace onnxlint::axes
