#pragma once

// Patterns of subgraphs, for every kind of plugin. docs/custom-rules.md describes them.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "linter/structure/analyses.h"
#include "plugins/operator_pattern.h"
#include "plugins/pattern/expression.h"

namespace onnxlint::plugins {

struct Match {
  /// Both are null for what is optional and left out, or lies in another alternative.
  struct Capture {
    const Node* node = nullptr;
    const Value* value = nullptr;
  };

  const Node* root = nullptr;
  std::vector<Capture> captures;   ///< One for each of `GraphPattern::slots`.
  std::vector<const Node*> nodes;  ///< In the order of the file.

  /// Whether nothing else reads what the nodes before the root write, so that a fix can do away with them.
  [[nodiscard]] bool is_exclusive() const;
};

class GraphPattern {
 public:
  struct Slot {
    std::string name;  ///< Empty for a call without a label.
    bool is_node = false;
  };
  struct Term {
    Expression written;  ///< Without its operands.
    std::optional<OperatorPattern> op;
    std::size_t slot = 0;              ///< Of a name or a call.
    std::vector<std::size_t> outputs;  ///< The slots that a statement gives to a call's outputs.
    std::vector<Term> operands;
  };

  /// Throws `UserError`.
  explicit GraphPattern(std::string_view text);

  [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
  /// The calls that a match may end in.
  [[nodiscard]] std::span<const Term> roots() const;
  /// What a statement says of the value in a slot; null if it may be any.
  [[nodiscard]] const Term* definition_of(std::size_t slot) const;

  /// The first way in which the pattern ends at `root`, and that `accepts` takes.
  [[nodiscard]] std::optional<Match> match(const Node& root, Analyses& analyses,
                                           const std::function<bool(const Match&)>& accepts = {}) const;
  /// One for each node of the model in which it ends.
  [[nodiscard]] std::vector<Match> matches(Analyses& analyses) const;

 private:
  Term compile(Expression expression, const std::vector<std::string>& outputs = {});
  std::size_t slot_of(const std::string& name, bool is_node);

  std::vector<Slot> slots_;
  std::vector<Term> statements_;
  std::vector<std::pair<std::size_t, std::size_t>> definitions_;  // A slot and a statement.
};

}  // namespace onnxlint::plugins
