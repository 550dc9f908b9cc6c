#pragma once

// What a plugin's process may say: one JSON object a line. docs/plugin-protocol.md describes both directions.

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "linter/edit/graph_change.h"
#include "linter/shapes/fault.h"
#include "plugins/declared/signature.h"
#include "plugins/declared/size_term.h"
#include "plugins/hosted_rule.h"

namespace onnxlint::plugins::protocol {

constexpr std::uint64_t version = 1;

/// The message is a clause about the plugin: "it broke the protocol: ...".
class Violation : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The part of the model that a plugin refers to by its number.
template <class Part>
const Part& numbered(const std::vector<const Part*>& parts, std::uint64_t number, std::string_view kind) {
  if (number < parts.size()) return *parts[number];
  throw Violation(fmt::format("it broke the protocol: the model has no {} {}", kind, number));
}

struct OfferedOperator {
  Signature signature;
  bool infers = false;  ///< Whether the process has a shape function for it.
};

struct Rules {
  std::vector<RuleDescription> rules;
  std::vector<OfferedOperator> operators;
};

/// One call of a `GraphChange`.
struct FixStep {
  enum class Kind : std::uint8_t { add_tensor, add_node, set_attribute, set_operator, set_input, replace, remove };

  Kind kind = Kind::add_tensor;
  std::optional<std::uint64_t> node;
  std::string name;          ///< Of a tensor or an operator.
  std::uint64_t number = 0;  ///< A tensor's bytes, a node's outputs, the input to set, or the value to replace.
  std::vector<std::optional<std::int64_t>> operands;  ///< Those that the fix has added count down from -1.
  Literal tensor;                                     ///< Without its elements.
  std::vector<long double> elements;
  NewAttribute attribute;
};

struct OfferedFix {
  std::string title;
  bool is_safe = false;
  std::vector<FixStep> steps;
  std::string failure;  ///< Why it has none.
};

/// It points at the first of these that is set, or else at the model. None has been checked against the model.
struct Found {
  std::optional<std::uint64_t> node;
  std::optional<std::uint64_t> value;
  std::optional<std::uint64_t> graph;
  std::string message;
  std::vector<std::string> notes;
  std::string help;
  std::string subject;
  std::optional<Severity> severity;
  std::vector<std::uint64_t> trail;
  std::optional<OfferedFix> fix;
};

struct TensorQuestion {
  std::uint64_t tensor = 0;
  bool wants_statistics = false;  ///< Or else its elements.
};

struct Question {
  enum class About : std::uint8_t { dimensions, cost, range, placement, batching };

  About about = About::dimensions;
  std::optional<std::uint64_t> part;  ///< A node for the cost; always a value for a range or a placement.
  std::string dimension;
  std::vector<GivenSizes::Dimension> sizes;
};

/// One call of a `Call`.
struct ShapeStep {
  enum class Kind : std::uint8_t { require_rank, require_dim, set_shape, set_type, reject };

  Kind kind = Kind::require_rank;
  std::uint64_t port = 0;   ///< The input or the output.
  std::int64_t number = 0;  ///< A rank or an axis.
  std::vector<SizeTerm> sizes;
  ElementType type = ElementType::undefined;
  FaultKind fault = FaultKind::shape;
  std::string text;
  std::string help;
};

struct Shapes {
  std::vector<ShapeStep> steps;
};

struct Done {};

struct Failed {
  std::string message;
  std::vector<std::string> notes;
};

using Reply = std::variant<Rules, Found, TensorQuestion, Question, Shapes, Done, Failed>;

/// A pure function of the bytes. Throws `Violation`, and nothing else.
Reply parse_reply(std::string_view line);

}  // namespace onnxlint::plugins::protocol
