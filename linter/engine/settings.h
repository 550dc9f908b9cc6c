#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "linter/engine/contract.h"
#include "linter/engine/rule.h"

namespace onnxlint {

class Edits;
struct Measurements;
struct Target;
using Targets = std::vector<std::shared_ptr<const Target>>;

struct RuleSettings {
  const Rule* rule = nullptr;
  std::optional<Severity> severity;  ///< If set, every finding of the rule gets it.
  std::map<const OptionSpec*, OptionValue> options;
};

/// What to check in one model.
struct Settings {
  std::vector<RuleSettings> rules;  ///< Only those that are on.
  Contract contract;
  Targets targets;
  std::shared_ptr<const Measurements> measured;  ///< Null without `--measured`.
  bool skip_weights = false;
  std::string workspace;                  ///< No source file outside it is read. Absolute, or empty for none.
  std::vector<std::string> source_roots;  ///< Where the exporting code lies.
  bool draws = false;                     ///< Whether a report shows the nodes around each finding.
  std::vector<Edits>* edits = nullptr;    ///< If set, the fixes that rules offer are worked out and put here.
  bool with_unsafe_fixes = false;         ///< Whether that goes for the unsafe ones too.
};

}  // namespace onnxlint
