#pragma once

// The header that an operator's rule includes.

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linter/model/wording.h"
#include "linter/ops/schema.h"
#include "linter/shapes/condition.h"
#include "linter/shapes/fact_table.h"
#include "linter/shapes/fault.h"
#include "linter/shapes/operator_table.h"
#include "linter/shapes/sizes.h"

namespace onnxlint {

class Interpreter;
enum class Reach : std::uint8_t;

/// A list of integers that is an attribute in older opsets and an input in newer ones.
struct List {
  bool is_given = false;
  std::optional<Dims> values;  ///< Absent if even its length is unknown. Empty if it is not given.

  [[nodiscard]] std::optional<std::vector<std::int64_t>> numbers() const { return numbers_of(values); }
};

/// One node being evaluated. For a standard operator, its signature and input types have been checked, and the outputs
/// have the types that the schema implies. Every index is safe: beyond the end nothing is known and nothing is kept.
class Call {
 public:
  Call(Interpreter& interpreter, const Node& node, std::size_t first_output);

  [[nodiscard]] const Node& node() const { return node_; }
  [[nodiscard]] bool is(std::string_view type) const { return node_.op->type == type; }
  /// Null for ONNX Runtime's own operators.
  [[nodiscard]] const Schema* schema() const { return schema_; }
  /// The opset that introduced the form of the operator that applies.
  [[nodiscard]] std::int64_t version() const { return schema_ ? schema_->since : 1; }
  [[nodiscard]] const Model& model() const;
  [[nodiscard]] Arena& arena() const;

  // Inputs

  [[nodiscard]] std::size_t input_count() const { return node_.inputs.size(); }
  [[nodiscard]] bool has(std::size_t input) const { return node_.input(input) && !in(input).is_omitted; }
  [[nodiscard]] const Facts& in(std::size_t input) const {
    static constexpr Facts nothing;
    const Value* value = node_.input(input);
    return value ? facts_[value->id] : nothing;
  }
  [[nodiscard]] Shape shape(std::size_t input) const { return in(input).is_tensor() ? in(input).shape : Shape(); }
  /// One size; a negative axis counts from the end. Unknown if there is no such axis.
  [[nodiscard]] Expr dim(std::size_t input, std::int64_t axis) const;
  /// The value's name in backticks.
  [[nodiscard]] std::string name(std::size_t input) const;

  /// The elements of a small tensor. See `fixed_point_one` for floats.
  [[nodiscard]] std::optional<Dims> values(std::size_t input) const;
  /// The value of an integer tensor of one element.
  [[nodiscard]] Expr scalar(std::size_t input) const;
  /// The elements, if all are certain; also of constants too large for `values`.
  [[nodiscard]] std::optional<std::vector<std::int64_t>> integers(std::size_t input) const;
  [[nodiscard]] std::optional<std::vector<double>> reals(std::size_t input) const;
  /// The attribute if the schema has one of that name, and otherwise the input.
  [[nodiscard]] List list(std::string_view attribute_name, std::size_t input) const;
  /// Whether values are followed through a tensor of so many elements.
  [[nodiscard]] static bool is_small(const Expr& count);

  // Attributes, with a function's references resolved

  [[nodiscard]] std::span<const Attribute> attributes() const { return attributes_; }
  /// Null unless the node has it.
  [[nodiscard]] const Attribute* given(std::string_view attribute_name) const;
  /// These fall back on the schema's default, and then on `fallback`.
  [[nodiscard]] std::int64_t integer(std::string_view attribute_name, std::int64_t fallback = 0) const;
  [[nodiscard]] float real(std::string_view attribute_name, float fallback = 0) const;
  [[nodiscard]] std::string_view string(std::string_view attribute_name, std::string_view fallback = {}) const;
  template <class T>
  [[nodiscard]] std::span<const T> items(std::string_view attribute_name) const {
    const Attribute* found = given_or_default(attribute_name);
    return found ? found->list<T>() : std::span<const T>();
  }

  // Outputs

  [[nodiscard]] std::size_t output_count() const { return node_.outputs.size(); }
  /// The reference does not outlast `run_subgraph`.
  Facts& out(std::size_t output);
  void set_type(std::size_t output, ElementType element);
  void set_shape(std::size_t output, const std::vector<Expr>& dims);
  /// Shares the dimensions of an input, if they are known.
  void copy_shape(std::size_t output, std::size_t input);
  void set_values(std::size_t output, const std::vector<Expr>& values);
  /// A size that the data decides, such as the number of elements that are not zero.
  Expr counted_size();
  /// For an operator that keeps the elements and their order.
  void copy_values(std::size_t output, std::size_t input);

  // Requirements. Those that return nothing optional throw a `Fault` if they are not met.

  /// The size of two things that must be equally large; absent if they cannot be. If they are in some calls only,
  /// that is recorded as a `Condition`.
  [[nodiscard]] std::optional<Expr> unify(const Expr& a, const Expr& b);
  /// Likewise for sizes that broadcast.
  [[nodiscard]] std::optional<Expr> broadcast(const Expr& a, const Expr& b);
  /// The shape that `a` and `b` broadcast to; absent if they cannot.
  [[nodiscard]] std::optional<std::vector<Expr>> broadcast(Dims a, Dims b);
  /// Likewise whether `needed` can be at most `available`. `Condition::need` explains the words.
  [[nodiscard]] bool fits(const Expr& needed, const Expr& available, std::string_view need, std::size_t input = 0);
  [[nodiscard]] bool divides(const Expr& divisor, const Expr& size);

  /// Returns the shape, which is all unknown sizes if the rank was unknown.
  Dims require_rank(std::size_t input, std::size_t rank);
  void require_rank_at_least(std::size_t input, std::size_t rank);
  /// `why` explains the expected size: "the number of channels". Returns what is then known of it.
  Expr require_dim(std::size_t input, std::int64_t axis, const Expr& size, std::string_view why);
  /// `why` names the axes: "[channels]". Unknown sizes match anything, and so does an absent input.
  void require_shape(std::size_t input, const std::vector<Expr>& dims, std::string_view why);
  /// The input must broadcast to `dims` without enlarging them. `why` says what they are the shape of.
  void require_broadcast_to(std::size_t input, Dims dims, std::string_view why);
  /// A scalar, or the one-element vector that ONNX Runtime takes for one.
  void require_scalar(std::size_t input);
  /// Returns the axis counted from the front. `what` names it: "`axis`".
  std::size_t require_axis(std::int64_t axis, std::size_t rank, std::string_view what = "`axis`") const;
  /// Likewise for several, which must all differ unless `may_repeat`.
  [[nodiscard]] std::vector<std::size_t> require_axes(std::span<const std::int64_t> axes, std::size_t rank,
                                                      bool may_repeat = false) const;
  /// Returns the attribute; the first of `allowed` stands in for a default that no schema gives.
  std::string_view require_one_of(std::string_view attribute_name,
                                  std::initializer_list<std::string_view> allowed) const;
  std::int64_t require_at_least(std::string_view attribute_name, std::int64_t least, std::int64_t fallback = 0) const;
  /// Returns the element type that an attribute names, or `fallback` if the node does not have it.
  ElementType require_element_type(std::string_view attribute_name, ElementType fallback) const;

  /// A fault of this node, to be thrown or passed to `report`.
  template <class... Args>
  [[nodiscard]] Fault fault(FaultKind kind, fmt::format_string<const Args&...> message, const Args&... args) const {
    return {kind, node_, fmt::vformat(message.get(), fmt::make_format_args(args...))};
  }
  /// Records a fault and goes on, as suits one that is `tolerated()`.
  void report(Fault fault) const;

  // Control flow

  /// Evaluates a subgraph of the node, and returns the facts of its outputs. `doom` gets the first fault that is
  /// certain if it runs.
  std::vector<Facts> run_subgraph(const Graph& graph, std::span<const Facts> inputs, Reach reach,
                                  std::optional<Fault>* doom = nullptr);
  /// The condition of an `If`. It is a number if it is constant, or if this pass follows a `Course` through the node.
  [[nodiscard]] Expr decide_branch();
  /// Whether sizes are to be what ONNX Runtime makes them, where that differs from the specification.
  [[nodiscard]] bool follows_runtime() const;
  /// Says that a pass which does would come out otherwise.
  void note_runtime_differs();
  /// Whether the user asks about given sizes.
  [[nodiscard]] bool is_at_given_sizes() const;
  /// False in a branch or loop body that may never run.
  [[nodiscard]] bool always_runs() const;
  /// Whether the rule may use computed values, and evaluate a body more than once.
  [[nodiscard]] bool may_be_precise() const;
  /// Whether the elements of the model's inputs, and not just their shapes, can change the input.
  [[nodiscard]] bool varies_with_data(std::size_t input) const;

 private:
  friend class Interpreter;

  [[nodiscard]] const Attribute* given_or_default(std::string_view attribute_name) const;
  /// "`w` (its `W`)", or just "`w`" without a schema.
  [[nodiscard]] std::string role(std::size_t input) const;
  bool can_equal(const Expr& a, const Expr& b);
  void record(Condition condition);
  void note_flag();
  void note_shared_names(const Expr& expr);

  Interpreter& interpreter_;
  const FactTable& facts_;
  const Node& node_;
  const Schema* schema_;
  std::span<const Attribute> attributes_;
  std::size_t first_output_;
  std::vector<const Graph*> subgraphs_run_;
  std::optional<std::size_t> checked_input_;
  bool fits_schema_ = false;
  bool reads_assumed_ = false;
  bool rests_on_shared_name_ = false;
};

/// A float as `Facts::values` holds it; unknown if that would not be exact.
Expr to_fixed_point(double real);
/// Whether `Facts::values` can hold elements of the type.
bool has_followed_values(ElementType element);

}  // namespace onnxlint
