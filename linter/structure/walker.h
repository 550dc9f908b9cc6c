#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "linter/structure/definitions.h"
#include "linter/structure/schedule.h"

namespace onnxlint {

/// How one value of a subgraph or function comes from the values outside it, or the other way round.
struct Passage {
  enum class Kind : std::uint8_t {
    whole,    ///< It is `from`, or else `or_from`: the other branch's result, or what a loop that never ran was given.
    slice,    ///< One position of `from` along `axis`, or one item of that sequence.
    stacked,  ///< What `from` is in every round, along a new `axis` or as a sequence.
    /// Nothing is certain: a loop's counter and condition, a carried value that the budget left unsettled, and what an
    /// operator of unknown meaning passes. `from` is at best a guess.
    opaque,
  };

  Kind kind = Kind::whole;
  const Value* to = nullptr;
  const Value* from = nullptr;  ///< Null where an argument or a result is left out.
  const Value* or_from = nullptr;
  std::int64_t axis = 0;  ///< May count from the end. The `Scan` of opset 8 has a batch axis before it.
};

/// All that passes into one graph of a node, or out to the node's outputs.
struct Crossing {
  const Node& node;
  bool is_call = false;
  std::vector<Passage> passages;
  /// On the way out: the conditions and counts that choose among the results.
  std::vector<const Value*> deciders;
};

/// Visits nodes in an order in which they can run, and alone knows how subgraphs and functions are wired to the nodes
/// that hold or call them. An analysis derives from `Dataflow`, which adds a state for each value.
///
/// A function is visited anew for each call, and a loop's body until its carried values settle. `budget::expansion`
/// keeps the total linear in the size of the model, and `budget::nesting` bounds the stack.
class Walker {
 public:
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;
  virtual ~Walker() = default;

  /// Of the main graph, a training graph or a function's body. Its inputs are sources.
  void walk(const Graph& root);
  [[nodiscard]] bool has_visited(const Graph& graph) const { return visits_[graph.id] != Visit::never; }
  /// Whether a call was taken for an unknown operator, since it recurses or the budget had run out.
  [[nodiscard]] bool has_skipped_calls() const { return has_skipped_calls_; }

 protected:
  Walker(const Model& model, const Definitions& definitions, const Schedule& schedule);

  /// Gives the node's outputs their states. A node whose graphs are entered does not come here.
  virtual void transfer(const Node& node) = 0;
  /// An analysis may leave out a branch that it knows is not taken, or decline to follow a call.
  [[nodiscard]] virtual bool enters(const Node& /*node*/, const Graph& /*graph*/) const { return true; }
  virtual void enter(const Crossing& crossing) = 0;
  virtual void leave(const Crossing& crossing) = 0;

  /// The calls that lead to the node at hand, outermost first. They hold the attributes that it may refer to.
  [[nodiscard]] std::span<const Node* const> calls() const { return calls_; }

 private:
  enum class Visit : std::uint8_t { never, under_way, done };
  struct Iteration;

  virtual void start(const Value& source) = 0;
  /// Feeds a round's results back, and says whether another round is needed.
  virtual bool carry(std::span<const Passage> passages, std::size_t round) = 0;

  void visit(const Graph& graph);
  bool visit_call(const Node& node, const Graph& body);
  bool visit_subgraphs(const Node& node);
  void visit_branches(const Node& node, std::span<const Graph* const> branches);
  void visit_rounds(const Node& node, const Graph& body, const Iteration& iteration);
  void visit_unknown(const Node& node, std::span<const Graph* const> graphs);

  Progress& progress_;
  const Definitions& definitions_;
  const Schedule& schedule_;
  std::vector<Visit> visits_;  // By graph id.
  std::vector<const Node*> calls_;
  std::size_t steps_left_;
  std::size_t depth_ = 0;
  bool has_skipped_calls_ = false;
};

}  // namespace onnxlint
