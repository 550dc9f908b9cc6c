#pragma once

#include "linter/conditions/evaluator.h"
#include "plugins/toml/match.h"

namespace onnxlint::plugins::custom {

/// Text in which `{node}`, `{attributes.group}` or `{inputs.0.shape}` quotes what matched.
class Message {
 public:
  Message() = default;
  /// `names` are what a placeholder may start with; the first is what the rule matches, and may be left out.
  /// Throws `UserError`.
  Message(std::string_view text, std::span<const CaptureName> names);

  /// `evaluator` has just found that the rule's condition holds for `subject`.
  [[nodiscard]] std::string render(const Datum& subject, conditions::Evaluator& evaluator) const;
  /// For the manual: `{node}` becomes "a node", and the rest `...`.
  [[nodiscard]] const std::string& outline() const { return outline_; }

 private:
  struct Piece {
    std::string text;  ///< What comes before the placeholder.
    std::size_t capture = 0;
    std::optional<Term> quoted;
  };

  std::vector<Piece> pieces_;
  std::string outline_;
};

}  // namespace onnxlint::plugins::custom
