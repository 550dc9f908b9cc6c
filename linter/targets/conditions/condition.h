#pragma once

// The expressions in a profile's `when`.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint {
class Analyses;
struct Node;
}  // namespace onnxlint

namespace onnxlint::targets {

enum class Side : std::uint8_t { input, output, body_input };

enum class Property : std::uint8_t {
  given,
  type,
  rank,
  shape,
  size,
  value,
  stored,
  constant,
  foldable,
  from_data,
  dynamic,
  declared_rank,
  external,
  used,
  producer,
  consumers,
};

enum class Operation : std::uint8_t {
  // Leaves.
  number,
  text,
  attribute,
  given,
  property,
  count,
  opset,
  rounds_up,
  // On whole operands.
  list,
  item,
  slice,
  both,
  either,
  negation,
  among,
  first,
  any,
  all,
  length,
  least,
  greatest,
  sum,
  product,
  // Item by item.
  floor,
  axis,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  plus,
  minus,
  times,
  divided,
  remainder,
};

struct Term {
  Operation operation = Operation::number;
  double number = 0;  ///< A literal; 1 for `not in`.
  std::string text;   ///< A literal, or an attribute's name.
  Side side = Side::input;
  std::optional<std::size_t> position;  ///< Absent for all on that side.
  std::vector<std::size_t> upstream;    ///< Steps from that value to an input of the node that writes it.
  Property property = Property::given;
  std::vector<Term> operands;
};

class Condition {
 public:
  /// Throws `UserError`.
  explicit Condition(std::string_view text);

  /// Absent if it depends on what is not known. Without a node, `inputs` and `outputs` are the model's.
  [[nodiscard]] std::optional<bool> holds(const Node* node, Analyses& analyses) const;
  /// What it read, as notes.
  [[nodiscard]] std::vector<std::string> evidence(const Node* node, Analyses& analyses) const;

  [[nodiscard]] const std::vector<std::string>& attributes() const { return attributes_; }
  [[nodiscard]] bool reads_shapes() const;

 private:
  std::vector<std::string> attributes_;
  Term root_;
};

}  // namespace onnxlint::targets
