#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "linter/config/config.h"
#include "linter/fix/draft.h"
#include "linter/fix/plugin_fixes.h"

namespace onnxlint {

/// Applies the fixes of one rule, lints again, and goes on until none is left, so that no fix need know of another.
class Passes {
 public:
  /// Takes out of a model's sealed findings those that the user has accepted.
  using DropAccepted = std::function<void(std::vector<Finding>&)>;

  Passes(const FilePlan& plan, const Catalogue& catalogue, bool with_unsafe, DropAccepted drop_accepted = {});

  /// Throws `FixRefused` if the result has an error that the original had not, or `IoError`.
  std::vector<AppliedFix> run(Draft& draft);
  /// For a draft that was changed after `run`. Reads no weights, and throws as `run` does.
  void check_again(const Draft& draft) const;

 private:
  struct Linted {
    std::vector<Finding> findings;
    std::vector<Edits> edits;
  };

  [[nodiscard]] static Linted lint_with(const Model& model, Settings settings);
  [[nodiscard]] bool is_wanted(const Finding& finding, std::span<const Edits> edits) const;
  bool apply_first_rule(Linted linted, Draft& draft);
  void refuse_new_errors(const std::vector<Finding>& findings) const;

  const FilePlan& plan_;
  DropAccepted drop_accepted_;
  Settings thorough_;  // The user's rules, and those that say whether a model runs.
  Settings quick_;     // The user's rules that have fixes and read no weights.
  std::vector<std::pair<std::string, std::string>> first_errors_;  // Rule and subject, sorted.
  std::vector<AppliedFix> applied_;
  PluginFixes plugin_fixes_;
};

}  // namespace onnxlint
