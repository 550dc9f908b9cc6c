#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "linter/engine/rule.h"
#include "linter/finding/finding.h"

namespace onnxlint::reporters {

/// A finished run. Its findings are sealed, so their text is already printable; the files' paths are not.
struct Run {
  std::span<const FileReport> files;
  std::span<const Rule* const> rules;     ///< Every rule there is, for its manual text.
  std::span<const std::string> failures;  ///< Why paths could not be checked; each already went to standard error.
  bool colour = false;
  bool fold = true;  ///< Whether reports for people may shorten a long series of findings of one rule.
  std::optional<std::size_t> unchanged;  ///< Under `--changed-since`: the models left out, which may be all.
  bool is_audit = false;                 ///< Whether every report that can lists the inventories.
  std::string_view config;               ///< The configuration that was read, if any. Not yet printable.
};

struct Reporter {
  std::string_view name;  ///< As given to `--format`.
  std::string_view summary;
  std::function<std::string(const Run&)> render;  ///< A plugin's may throw `UserError`.
  bool draws = false;                             ///< Whether it shows the nodes around each finding.
  bool takes_inventory = false;                   ///< Whether it lists what each model is made of.
};

/// Every format; the first is the default.
std::span<const Reporter> all();

}  // namespace onnxlint::reporters
