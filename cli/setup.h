#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linter/config/config.h"
#include "linter/run/find_inputs.h"
#include "linter/run/run_setup.h"
#include "plugins/host.h"

namespace onnxlint::cli {

/// The shared options as they were given. Rules are still names, since plugins add to those.
struct ModelArguments {
  Sources sources;
  std::optional<std::string> config_file;
  bool isolated = false;
  std::vector<std::string> plugins;
  bool trust_plugins = false;
  std::vector<std::string> select;
  std::vector<std::string> ignore;
  bool skip_weights = false;
  Layer flags;  ///< The other settings that override the configuration.
};

/// A file that tells a run what to do.
struct OwnFile {
  std::string_view role;  ///< "the configuration".
  std::string path;
};

inline constexpr std::string_view baseline_role = "the baseline";

/// All that a command works with, once the configuration has been read and the plugins loaded.
struct Setup : plugins::Registry {
  Catalogue catalogue;  ///< Views `rules`.
  Config config;
  Layer flags;
  std::vector<OwnFile> own_files;  ///< Even those that this run leaves unread.

  [[nodiscard]] RunSetup run(unsigned jobs) const { return {config, flags, catalogue, {.workers = jobs}}; }
};

/// Throws `UserError`.
Setup set_up(const ModelArguments& arguments);

/// Throws `UserError` if no rule would check any model, since such a run passes everything.
void require_rules(const Setup& setup);

}  // namespace onnxlint::cli
