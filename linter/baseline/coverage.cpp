#include "linter/baseline/coverage.h"

#include <algorithm>
#include <limits>

#include "linter/platform/path.h"
#include "linter/project/find_inputs.h"

namespace onnxlint {
namespace {

// Linting one file must not cost a search of a huge tree.
constexpr std::size_t most_files_for_partial_run = 5000;

// Neither a stream that goes by its name, nor a mended copy.
bool is_the_file_itself(const Input& input) {
  std::error_code ignored;
  return !input.spool.is_open() && fs::equivalent(input.path, input.absolute_path, ignored);
}

}  // namespace

Coverage::Coverage(const CheckResult& result, std::vector<std::string> searched_folders, const RunSetup& run)
    : result_(result), folders_(std::move(searched_folders)), run_(run) {
  // A file that is no model, or lacks its data, hides whatever else there is to find.
  const auto hides_others = [](const Finding& finding) { return finding.category == in_words(Category::file); };
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    const FileReport& file = result.files[index];
    index_of_.emplace(result.inputs[index]->absolute_path, index);
    is_whole_.push_back(file.complete && is_the_file_itself(*result.inputs[index]) &&
                        std::ranges::none_of(file.findings, hides_others) &&
                        std::ranges::all_of(file.skipped, &Omission::is_chosen));
  }
}

bool Coverage::depends_on_this_run(const Rule& rule, const Settings& settings) const {
  if (rule.id == "breaking-change" || rule.category == Category::config) return true;
  if (rule.id == "broken-contract") {
    const auto is_stated = [](const Contract& contract) { return contract.inputs || contract.outputs; };
    return is_stated(run_.flags.contract) || !is_stated(settings.contract);
  }
  if (rule.category == Category::target) return run_.flags.targets || settings.targets.empty();
  const bool may_read_weights = rule.category == Category::numerics || rule.category == Category::security;
  return settings.skip_weights && (may_read_weights || !rule.plugin.empty());
}

bool Coverage::has_checked(const std::string& absolute_path, std::string_view rule_id) const {
  const auto found = index_of_.find(absolute_path);
  if (found == index_of_.end() || !is_whole_[found->second]) return false;
  const Settings& settings = result_.plans[found->second].settings;
  const auto rule = std::ranges::find(settings.rules, rule_id, [](const RuleSettings& each) { return each.rule->id; });
  return rule != settings.rules.end() && !depends_on_this_run(*rule->rule, settings);
}

bool Coverage::has_searched(std::string_view absolute_path) const {
  return std::ranges::any_of(folders_, [&](const std::string& folder) { return is_within(absolute_path, folder); });
}

bool Coverage::concerns(const Allow& allow) const {
  return has_searched(run_.config.folder) ||
         std::ranges::any_of(index_of_, [&](const auto& file) { return allow.applies_to(file.first); });
}

const std::optional<std::vector<std::string>>& Coverage::all_files() const {
  if (!std::exchange(has_listed_files_, true)) {
    const bool is_whole_run = has_searched(run_.config.folder);
    all_files_ =
        project_files(run_.config, is_whole_run ? std::numeric_limits<std::size_t>::max() : most_files_for_partial_run);
  }
  return all_files_;
}

Coverage::Reach Coverage::reach_of(const Allow& allow) const {
  const auto stays_inside = [&](const PathGlob& glob) { return glob.stays_within(run_.config.folder); };
  if (!concerns(allow) || !std::ranges::all_of(allow.paths, stays_inside)) return Reach::partial;
  bool has_model = false;
  for (const auto& [path, index] : index_of_) {
    if (!allow.applies_to(path)) continue;
    if (!has_checked(std::string(path), allow.rule->id)) return Reach::partial;
    has_model = true;
  }
  if (!all_files()) return Reach::partial;
  for (const std::string& path : *all_files()) {
    // A file that no search yields may still be linted by name, if the entry is there for nothing else.
    const bool counts = !has_model || is_searched_for(path, run_.config);
    if (counts && !index_of_.contains(path) && allow.applies_to(path)) return Reach::partial;
  }
  return has_model ? Reach::all_models : Reach::no_such_file;
}

}  // namespace onnxlint
