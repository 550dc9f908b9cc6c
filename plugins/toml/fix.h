#pragma once

#include "linter/engine/context.h"
#include "plugins/toml/replacement.h"

namespace onnxlint::plugins::custom {

/// A rule's `fix` table.
class CustomFix {
 public:
  /// Throws `UserError`.
  CustomFix(const Entry& table, std::span<const CaptureName> names);

  /// For the rule's page.
  [[nodiscard]] std::string manual() const;
  /// `evaluator` has just found that the rule's condition holds for `subject`.
  void offer(Context& context, Report& report, const Datum& subject, conditions::Evaluator& evaluator) const;

 private:
  void read_key(const Entry& entry, std::span<const CaptureName> names);
  void record(const Mending& mending) const;

  Message title_;
  bool is_safe_ = false;
  std::optional<Replacement> replacement_;
  std::string operator_;
  std::vector<Replacement> attributes_;
  std::vector<std::string> removed_attributes_;
  std::vector<std::pair<std::size_t, Replacement>> inputs_;
};

}  // namespace onnxlint::plugins::custom
