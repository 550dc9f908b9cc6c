#pragma once

#include <array>
#include <string>
#include <vector>

#include "linter/structure/site.h"
#include "linter/targets/profile.h"

namespace onnxlint::targets {

/// Which rule reports a problem.
enum class ProblemKind : std::uint8_t { version, missing_operator, usage, fallback, unverified };

/// One cause that keeps a model from simply running on a target, however many nodes share it.
struct Problem {
  ProblemKind kind;
  Site site;
  std::string subject;
  std::string message;
  std::vector<std::string> notes;
  std::string help;
  std::optional<std::int64_t> lower_ir_version;  ///< One that the target takes.
  std::vector<const Node*> nodes;                ///< All that share the cause.
  Mend mend = Mend::none;
  ElementType found_type = ElementType::undefined;  ///< For `Mend::cast`: the type that has no kernel,
  ElementType wider_type = ElementType::undefined;  ///< and one with a kernel that holds all its values.
  bool is_certain = true;
  /// The node is at fault on any target, which is for other rules to say.
  bool is_invalid = false;

  [[nodiscard]] bool blocks() const { return kind <= ProblemKind::usage; }

  void note(const std::string& text) {
    if (!text.empty()) notes.push_back(text);
  }
  /// Adds one more way out.
  void advise(const std::string& text) {
    if (!text.empty()) help += help.empty() ? text : "; or " + text;
  }
  void doubt(const std::string& reason) {
    if (reason.empty() || !blocks()) return;
    is_certain = false;
    note(reason);
  }
};

/// The rule's id.
constexpr std::string_view in_words(ProblemKind kind) {
  constexpr std::array ids{"unsupported-version", "unsupported-operator", "unsupported-usage", "target-fallback",
                           "unverified-operator"};
  return ids.at(static_cast<std::size_t>(kind));
}

}  // namespace onnxlint::targets
