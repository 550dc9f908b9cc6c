#pragma once

#include "linter/edit/graph_change.h"
#include "plugins/pattern/expression.h"
#include "plugins/toml/message.h"

namespace onnxlint::plugins::custom {

/// One finding's fix while it is worked out.
struct Mending {
  GraphChange& change;
  const Datum& subject;
  conditions::Evaluator& evaluator;
  Analyses& analyses;
  ElementType usual_type;  ///< Of a number whose type nothing else decides.
};

/// A fix needs something of which nothing is known in this model, and so does not apply.
struct NotKnown {};

/// `Clip(inputs.0, 0, 6)`, or the value of an attribute. Its names are the paths of placeholders.
class Replacement {
 public:
  enum class Role : std::uint8_t { value, attribute };

  /// Throws `UserError`.
  Replacement(Expression expression, Role role, std::span<const CaptureName> names);

  // Both throw `FixRefused` or `NotKnown`.

  /// Adds what it takes to the change.
  Operand build(const Mending& mending) const { return build(mending, mending.usual_type); }
  [[nodiscard]] NewAttribute attribute(const Mending& mending) const;

 private:
  Operand build(const Mending& mending, ElementType type) const;
  Operand build_call(const Mending& mending) const;
  [[nodiscard]] ElementType known_type(const Mending& mending) const;

  Expression written_;  // Without its operands and attributes.
  std::optional<FieldPath> path_;
  std::vector<Replacement> operands_;
  std::vector<Replacement> attributes_;
};

}  // namespace onnxlint::plugins::custom
