#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "linter/workers/run_setup.h"

namespace onnxlint {

/// How to set a `Linter` up. Most are named after flags, and override the configuration as those do. Rules and targets
/// are still names, so that all of it can be sent to a worker.
struct LinterOptions {
  std::optional<std::string> config_file;  ///< By default, the nearest one from the working directory upward.
  bool isolated = false;                   ///< Read no configuration.
  std::vector<std::string> plugins;
  bool trust_plugins = false;
  std::vector<std::string> select;
  std::vector<std::string> ignore;
  std::vector<std::string> targets;
  Contract contract;
  GivenSizes sizes;
  std::optional<std::string> measured;  ///< The file that `onnxlint.measure()` wrote.
  std::optional<FailOn> fail_on;
  bool skip_weights = false;
  std::optional<double> time_limit;
  std::optional<std::uint64_t> memory_limit;
  std::vector<std::string> source_roots;
  std::optional<std::string> workspace;  ///< Where source files may be read; by default the configuration's folder.
  bool draws = false;                    ///< Whether each finding gets a picture.
  bool audits = false;                   ///< Whether even a custom operator that is declared gets its note.
  Workers workers;
};

}  // namespace onnxlint
