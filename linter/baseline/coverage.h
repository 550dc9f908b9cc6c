#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "linter/run/check_files.h"
#include "linter/workers/run_setup.h"

namespace onnxlint {

/// What a run looked at. That an accepted finding did not turn up means something only within that.
class Coverage {
 public:
  /// `result` must still have all its findings, and must outlive this.
  Coverage(const CheckResult& result, std::vector<std::string> searched_folders, const RunSetup& run);

  /// Whether the run would have made any finding that the rule has for this file, in any other run too.
  [[nodiscard]] bool has_checked(const std::string& absolute_path, std::string_view rule_id) const;
  /// Whether a folder that was searched holds the path.
  [[nodiscard]] bool has_searched(std::string_view absolute_path) const;
  /// Whether the run came across a file that the entry applies to, or searched the whole project.
  [[nodiscard]] bool concerns(const Allow& allow) const;
  /// Every file of the project, model or not. Absent if they are too many for a run that did not search them all.
  [[nodiscard]] const std::optional<std::vector<std::string>>& all_files() const;

  enum class Reach : std::uint8_t { partial, all_models, no_such_file };
  /// How much of what the entry applies to was checked for its rule. It may list the project's files.
  [[nodiscard]] Reach reach_of(const Allow& allow) const;

 private:
  [[nodiscard]] bool depends_on_this_run(const Rule& rule, const Settings& settings) const;

  const CheckResult& result_;
  std::vector<std::string> folders_;
  const RunSetup& run_;
  std::unordered_map<std::string_view, std::size_t> index_of_;  // By absolute path.
  std::vector<bool> is_whole_;
  mutable std::optional<std::vector<std::string>> all_files_;
  mutable bool has_listed_files_ = false;
};

}  // namespace onnxlint
