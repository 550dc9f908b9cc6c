#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "linter/baseline/baseline.h"
#include "linter/library/linter.h"
#include "linter/platform/pending_file.h"
#include "server/problems.h"
#include "server/server.h"

namespace onnxlint::server {

/// Files, and the versions of them that something was worked out from.
using Versions = std::vector<std::pair<std::string, FileVersion>>;

/// What the configuration comes to. It does not change once it is made, so threads share it.
struct Setup {
  /// Throws only if there is no working directory. Without `is_trusted`, it takes only the limits from `options`.
  Setup(const Options& options, Root folder, bool is_trusted);

  /// Whether the workspace's configuration is meant for the model. One from elsewhere gets the default rules.
  [[nodiscard]] bool configures(const std::string& path) const { return is_configurable && root.holds(path); }
  /// False while the configuration is broken: the default rules would pass off their findings as the user's.
  [[nodiscard]] bool can_lint(const std::string& path) const { return !configures(path) || own; }
  [[nodiscard]] const RunSetup& run_for(const std::string& path) const {
    return (configures(path) && own ? own : isolated)->setup();
  }
  /// `text` is what an editor holds of it.
  [[nodiscard]] Input input_for(const std::string& path, const std::optional<std::string>& text = {}) const;
  /// The findings that the baseline accepts in it.
  [[nodiscard]] std::vector<FindingRecord> recorded_for(const std::string& path) const;
  /// The file that a new `[[allow]]` belongs in, which may not exist yet. Absent if none would be read.
  [[nodiscard]] std::optional<std::string> config_path() const;
  /// The first fault of a configuration that is being typed.
  [[nodiscard]] std::optional<Problem> check_config(const std::string& path, const std::string& text) const;

  Root root;
  bool is_configurable = false;
  bool reads_config = false;
  std::optional<std::string> data_folder;
  std::unique_ptr<const Linter> isolated;
  std::unique_ptr<const Linter> own;
  std::optional<Baseline> baseline;
  std::vector<std::string> failures;
  std::vector<Problem> problems;  ///< The failures that have a place.
  Versions sources;
};

}  // namespace onnxlint::server
