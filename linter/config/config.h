#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/config/selection.h"
#include "linter/engine/settings.h"
#include "linter/text/glob.h"
#include "linter/text/glob_index.h"

namespace onnxlint {

/// The least severity that fails a run; nothing does if it is absent.
struct FailOn {
  std::optional<Severity> least = Severity::warning;

  [[nodiscard]] bool fails(Severity severity) const { return least && severity >= *least; }
};

/// Throws `UserError`.
FailOn parse_fail_on(std::string_view name);

/// What one file may use. Zero turns a limit off.
struct Limits {
  double seconds = 60;
  std::uint64_t mebibytes = 4096;
};

/// The settings that may differ between files, as one source states them: the top of the configuration, a
/// `[[model]]`, or the flags. What it leaves out stays as the layers beneath it have it.
struct Layer {
  std::optional<std::vector<Selector>> select;
  std::vector<Selector> ignore;
  std::optional<FailOn> fail_on;
  std::optional<double> time_limit;
  std::optional<std::uint64_t> memory_limit;
  std::vector<RuleSettings> rules;
  Contract contract;
  std::optional<Targets> targets;
  std::optional<bool> skip_weights;
  std::optional<std::vector<std::string>> source_roots;
  bool draws = false;

  [[nodiscard]] bool states_contract() const { return contract.inputs || contract.outputs || contract.dims; }
  [[nodiscard]] bool states_budget() const { return contract.budget.has_value(); }
  [[nodiscard]] bool states_targets() const { return targets && !targets->empty(); }
};

struct ModelEntry {
  std::vector<PathGlob> paths;
  Layer layer;
  std::uint32_t line = 0;  ///< In the configuration.
};

/// Findings that are accepted on purpose.
struct Allow {
  const Rule* rule = nullptr;
  std::vector<PathGlob> paths;     ///< Any path if empty.
  std::vector<NameGlob> subjects;  ///< Any subject if empty.
  std::string reason;
  std::string expires;     ///< The last day on which it holds, as `2027-01-31`; empty for none.
  std::uint32_t line = 0;  ///< In the configuration.

  [[nodiscard]] bool applies_to(std::string_view absolute_path) const;
  /// Whether it accepts this finding, in a file that it applies to.
  [[nodiscard]] bool accepts(const Finding& finding) const;
};

struct Config {
  std::string file;    ///< Empty if there is none.
  std::string folder;  ///< What paths are relative to: that of the file, or else the working directory. Absolute.
  Layer base;
  std::vector<PathGlob> include;
  std::vector<PathGlob> exclude;
  std::vector<ModelEntry> models;
  std::vector<Allow> allows;
  std::optional<std::string> baseline;  ///< Absolute.

  GlobIndex model_index;  ///< Gives places in `models`.
  GlobIndex allow_index;  ///< Gives places in `allows`.
  /// Places in `models`, by the real path of a file that their patterns reach through a link.
  std::multimap<std::string, std::size_t, std::less<>> linked_models;
};

/// All that holds for one file.
struct FilePlan {
  Settings settings;
  FailOn fail_on;
  Limits limits;
  std::vector<const Allow*> allows;
};

/// A file's names without links. Both are the path as it was given if there is no such file.
struct RealNames {
  std::string in_real_folder;  ///< It may still be a link itself.
  std::string target;
};

RealNames real_names(const std::string& absolute_path);

/// The entries that apply to a file: those that name it through a link, and then those that match the path as it is.
std::vector<const ModelEntry*> entries_for(std::string_view absolute_path, const Config& config);

/// Whether any model could get a rule that has something to check.
bool selects_any_check(const Config& config, const Layer& flags, const Catalogue& catalogue);

/// Stacks the configuration's own settings, each `[[model]]` that applies to the file, and the flags.
FilePlan plan_for(std::string_view absolute_path, const Config& config, const Layer& flags, const Catalogue& catalogue);

bool any_matches(const std::vector<PathGlob>& globs, std::string_view absolute_path);

}  // namespace onnxlint
