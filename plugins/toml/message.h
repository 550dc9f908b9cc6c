#pragma once

#include "linter/conditions/evaluator.h"
#include "plugins/toml/match.h"

namespace onnxlint::plugins::custom {

/// `conv.inputs.1.shape`: a way from a capture to one of its facts.
class FieldPath {
 public:
  /// `names` are what it may start with; the first is what the rule matches, and may be left out. Throws `UserError`.
  FieldPath(std::string_view text, std::span<const CaptureName> names);

  /// `evaluator` has just found that the rule's condition holds for `subject`.
  [[nodiscard]] Datum read(const Datum& subject, conditions::Evaluator& evaluator) const;
  /// `node` or `value` if it ends at one, and else empty.
  [[nodiscard]] std::string_view part() const { return part_; }
  [[nodiscard]] bool is_bare() const { return is_bare_; }

 private:
  std::size_t capture_ = 0;
  Term term_;
  std::string_view part_;
  bool is_bare_ = false;
};

/// Text in which `{node}`, `{attributes.group}` or `{inputs.0.shape}` quotes what matched.
class Message {
 public:
  Message() = default;
  /// Throws `UserError`.
  Message(std::string_view text, std::span<const CaptureName> names);

  [[nodiscard]] std::string render(const Datum& subject, conditions::Evaluator& evaluator) const;
  /// For the manual: `{node}` becomes "a node", and the rest `...`.
  [[nodiscard]] const std::string& outline() const { return outline_; }

 private:
  struct Piece {
    std::string text;  ///< What comes before the placeholder.
    std::optional<FieldPath> quoted;
  };

  std::vector<Piece> pieces_;
  std::string outline_;
};

}  // namespace onnxlint::plugins::custom
