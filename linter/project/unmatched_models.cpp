#include "linter/project/unmatched_models.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"
#include "linter/platform/path.h"
#include "linter/project/pattern_files.h"
#include "linter/project/unfetched.h"
#include "linter/text/spelling.h"

namespace onnxlint {
namespace {

struct Pattern {
  const ModelEntry* entry = nullptr;
  const PathGlob* glob = nullptr;
  bool has_file = false;
  bool had_file = false;  // One that has gone since the revision.
};

class Judge {
 public:
  Judge(const Config& config, RunScope scope) : config_(config), scope_(std::move(scope)) {
    for (const ModelEntry& entry : config.models) {
      for (const PathGlob& glob : entry.paths) patterns_.push_back({&entry, &glob});
    }
    match_run();
    // Such a run answers for what changed, and so for every pattern only if the configuration did.
    if (scope_.changes && !scope_.changes->contains(real_names(fs::absolute(config.file)).target)) {
      scope_.searched_folders.clear();
    }
    for (const Input& input : scope_.inputs) {
      const auto states_contract = [](const ModelEntry* entry) { return entry->layer.states_contract(); };
      if (!input.spool.is_open() && std::ranges::none_of(entries_for(input.absolute_path, config), states_contract)) {
        without_contract_.insert(input.absolute_path);
      }
    }
    match_disk();
  }

  [[nodiscard]] std::vector<Finding> findings(const Rule& rule) const {
    std::set<const ModelEntry*> in_use;
    for (const Pattern& pattern : patterns_) {
      if (pattern.has_file) in_use.insert(pattern.entry);
    }
    std::vector<Finding> all;
    for (const Pattern& pattern : patterns_) {
      if (pattern.has_file || !concerns_run(pattern)) continue;
      // A wildcard beside a pattern that does match provides for files that may come.
      const bool is_spare = in_use.contains(pattern.entry) && !is_one_name(*pattern.glob) && !pattern.had_file;
      all.push_back(finding_for(pattern, rule, !is_spare && is_within_run(pattern)));
    }
    return all;
  }

 private:
  static bool is_one_name(const PathGlob& glob) { return glob.written().find_first_of("*?[") == std::string::npos; }

  // Letter case is left out of account, since a slip in that gets an error of its own.
  void match_run() {
    std::vector<GlobIndex::Entry> entries;
    entries.reserve(patterns_.size());
    for (const Pattern& pattern : patterns_) entries.push_back({pattern.glob->in_lower_case(), entries.size()});
    const GlobIndex index(std::move(entries));
    for (const Input& input : scope_.inputs) {
      for (const std::size_t number : index.matching(lower_case(input.absolute_path))) {
        Pattern& pattern = patterns_[number];
        pattern.has_file |= pattern.glob->stays_within(config_.folder) || pattern.glob->matches(input.absolute_path);
      }
    }
    if (!scope_.changes) return;
    for (const std::string& path : *scope_.changes) {
      for (const std::size_t number : index.matching(lower_case(path))) {
        patterns_[number].had_file |= may_be_model(path, *patterns_[number].glob);
      }
    }
  }

  void match_disk() {
    std::vector<Pattern*> open;
    std::vector<PathGlob> globs;
    for (Pattern& pattern : patterns_) {
      if (pattern.has_file || !concerns_run(pattern)) continue;
      open.push_back(&pattern);
      globs.push_back(*pattern.glob);
    }
    const auto matches = files_matching(globs, scope_.searched_folders);
    dvc::Outputs outputs;
    if (!open.empty()) outputs.add_project_around(config_.folder);
    for (std::size_t index = 0; index < open.size(); ++index) {
      const auto counts = [&](const std::string& file) { return may_be_model(file, globs[index]); };
      const auto& files = matches[index];
      open[index]->has_file = !files || std::ranges::any_of(*files, counts) || may_be_unfetched(globs[index], outputs);
    }
  }

  [[nodiscard]] bool may_be_unfetched(const PathGlob& glob, const dvc::Outputs& outputs) const {
    return std::ranges::any_of(unfetched_within(glob.start(), outputs, config_), [&](const Unfetched& unfetched) {
      return unfetched.is_folder || glob.matches(unfetched.path);
    });
  }

  // `fusion*` is not there for `fusion.py`, nor `models/` for its README.
  [[nodiscard]] bool may_be_model(const std::string& file, const PathGlob& glob) const {
    return has_model_extension(file) || any_matches(config_.include, file) || glob.is_for_file(file);
  }

  // A linted model in that folder which may be the missing one under a new name; null if there is none.
  [[nodiscard]] const std::string* stray_in(std::string folder) const {
    if (!folder.ends_with('/')) folder += '/';
    const auto found = without_contract_.lower_bound(folder);
    return found != without_contract_.end() && found->starts_with(folder) ? &*found : nullptr;
  }

  [[nodiscard]] const std::string* stray_near(const PathGlob& glob) const {
    return stray_in(glob.is_literal() ? fs::path(glob.start()).parent_path().native() : glob.start());
  }

  // Whether the run was meant to check the pattern's files.
  [[nodiscard]] bool is_within_run(const Pattern& pattern) const {
    const std::string start = pattern.glob->start();
    const bool is_at_any_depth = pattern.glob->floats() || pattern.glob->written().find("**") != std::string::npos;
    return pattern.had_file || std::ranges::any_of(scope_.searched_folders, [&](const std::string& folder) {
             return is_within(start, folder) || (is_at_any_depth && is_within(folder, start) && stray_in(folder));
           });
  }

  [[nodiscard]] bool concerns_run(const Pattern& pattern) const {
    return is_within_run(pattern) || (pattern.entry->layer.states_contract() && stray_near(*pattern.glob));
  }

  [[nodiscard]] Finding finding_for(const Pattern& pattern, const Rule& rule, bool is_missed) const {
    const Layer& layer = pattern.entry->layer;
    const bool is_gate = layer.states_contract() || layer.states_targets() || layer.states_budget();
    const std::string_view loss = layer.states_contract() ? ", so its contract was not checked"
                                  : layer.states_budget() ? ", so its budget was not checked"
                                  : is_gate               ? ", so its targets were not checked"
                                                          : "";
    Finding finding{
        .rule = std::string(rule.id),
        .category = std::string(in_words(rule.category)),
        .severity = is_gate && is_missed ? rule.severity : Severity::note,
        .message = fmt::format("the `[[model]]` path {} matches no model{}", quote(pattern.glob->written()), loss),
        .help = "correct `path` if the model was renamed or moved, export the model first, or delete the entry",
        .location = {.line = pattern.entry->line, .column = 1},
        .subject = pattern.glob->written()};
    if (const std::string* const stray = layer.states_contract() ? stray_near(*pattern.glob) : nullptr) {
      finding.notes.push_back(
          fmt::format("{} has no contract", quote(fs::path(*stray).lexically_relative(config_.folder).native())));
    }
    return finding;
  }

  const Config& config_;
  RunScope scope_;
  std::vector<Pattern> patterns_;
  std::set<std::string> without_contract_;
};

}  // namespace

std::vector<Finding> unmatched_models(const Config& config, RunScope scope, const Rule& rule) {
  return config.models.empty() ? std::vector<Finding>() : Judge(config, std::move(scope)).findings(rule);
}

}  // namespace onnxlint
