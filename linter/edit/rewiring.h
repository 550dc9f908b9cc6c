#pragma once

#include "linter/edit/graph_change.h"
#include "linter/structure/annotations.h"

namespace onnxlint {

/// Who reads what once a `GraphChange` is made, and what nothing reads any more. Throws `FixRefused`.
class Rewiring {
 public:
  Rewiring(const GraphChange& change, Analyses& analyses);

  /// Whether something other than a node refers to it by its name.
  [[nodiscard]] bool is_pinned(const Value& value) const { return value.is_output || annotations_.names(value); }
  /// Starts an entry in `inputs` from what the node reads now.
  std::vector<Operand>& inputs_of(const Node& node);

  std::map<const Value*, Operand, ById> replaced;  ///< To the end of each chain of replacements.
  std::map<const Node*, std::vector<Operand>, ById> inputs;
  std::set<const Node*, ById> removed_nodes;
  std::set<const Value*, ById> removed_initializers;
  /// The values that lose some of their uses to removed nodes: how many, and one such node.
  std::map<const Value*, std::pair<std::size_t, const Node*>, ById> released;

 private:
  void follow_replacements(const GraphChange& change);
  void count_readers(const GraphChange& change);
  void sweep(const Model& model);
  void remove(const Node& node);
  void release(const Value& value, const Node* by);
  std::size_t& readers_of(const Value& value);

  const Annotations& annotations_;
  std::map<const Value*, std::size_t, ById> readers_;
  std::vector<const Value*> suspects_;  // They may have lost their last reader.
};

}  // namespace onnxlint
