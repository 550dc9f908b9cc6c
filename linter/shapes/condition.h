#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "linter/model/graph.h"
#include "linter/shapes/symbolic/expr.h"

namespace onnxlint {

enum class Relation : std::uint8_t {
  equal,
  broadcast,  ///< Equal, unless one is 1.
  at_most,
  multiple,
};

/// Something that a node needs of sizes, and that holds in some calls only.
struct Condition {
  const Node* node = nullptr;
  Relation relation = Relation::equal;
  Expr left;
  Expr right;
  /// Of `at_most`: what the node does, with `{0}` and `{1}` for the sides and `{2}` for the input.
  std::string_view need;
  std::optional<std::size_t> input;  ///< The node's input that it is about, if it is about one.
  Expr guard = 1;                    ///< It applies in the calls where this is not 0.

  /// The side that it forces to a number; unknown if it does no such thing.
  [[nodiscard]] Expr pinned() const;
  [[nodiscard]] const Expr& other_than(const Expr& side) const { return left.is(side) ? right : left; }
};

/// Each condition once, with the first node that has it.
class ConditionLog {
 public:
  void add(const Condition& condition);
  [[nodiscard]] const std::vector<Condition>& all() const { return conditions_; }

  /// Whether a symbol of `expr` occurs in a pinned size.
  [[nodiscard]] bool pins(const Expr& expr) const;
  /// The numbers that `expr` can be, given the pins so far. Empty if they do not say.
  [[nodiscard]] std::vector<std::int64_t> sizes_of(const Expr& expr) const;

 private:
  using Identity = std::pair<const Sum*, std::int64_t>;

  std::vector<Condition> conditions_;
  std::set<std::tuple<Relation, Identity, Identity, Identity>> seen_;
  std::map<Identity, std::vector<std::int64_t>> pinned_;  // By symbol: its sizes, if the first pin says.
};

/// The one value of its symbol at which a linear `expr` is `size`, as a quotient and a remainder. Absent if `expr` is
/// not linear in a single symbol.
std::optional<std::pair<std::int64_t, std::int64_t>> solve_linear(const Expr& expr, std::int64_t size);

}  // namespace onnxlint
