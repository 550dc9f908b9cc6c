#include "linter/diff/diff_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "linter/diff/renames.h"
#include "linter/diff/versions.h"
#include "linter/platform/files.h"
#include "linter/project/find_inputs.h"
#include "linter/project/unfetched.h"
#include "linter/run/changed_models.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

namespace fs = std::filesystem;

// It is what `diff` is for, so no `select` and no ignored category turns it off: only its own id does.
std::optional<RuleSettings> settings_for(const Rule& rule, const std::string& absolute_path, const RunSetup& run) {
  const auto ignores_it = [&](const Layer& layer) {
    return std::ranges::count(layer.ignore, &rule, &Selector::rule) > 0;
  };
  const auto applies_and_ignores_it = [&](const ModelEntry& entry) {
    return ignores_it(entry.layer) && any_matches(entry.paths, absolute_path);
  };
  if (ignores_it(run.flags) || ignores_it(run.config.base) ||
      std::ranges::any_of(run.config.models, applies_and_ignores_it)) {
    return std::nullopt;
  }
  const Layer only_it{.select = std::vector<Selector>{{.scope = Selector::Scope::rule, .rule = &rule}}};
  const std::vector<RuleSettings> rules = plan_for(absolute_path, run.config, only_it, run.catalogue).settings.rules;
  return *std::ranges::find(rules, &rule, &RuleSettings::rule);
}

// With the weights skipped, a checkout may do without them; but a change may not lose them.
bool lacks_data(const Version* before, const Version& after) {
  if (!after.snapshot || after.snapshot->lacking_data.empty()) return false;
  return !after.plan.settings.skip_weights || (before && before->snapshot && before->snapshot->lacking_data.empty());
}

void add_comparison(DiffResult& result, const Version* before, const Version& after, const RunSetup& run,
                    const Rule& breaking) {
  if (lacks_data(before, after)) {
    result.failures.push_back(fmt::format("cannot compare the weights of `{}`: its external data {}", after.path,
                                          after.snapshot->lacking_data));
  }
  const std::string absolute_path = (fs::path(run.config.folder) / after.stable_path).lexically_normal();
  const std::optional<RuleSettings> settings = settings_for(breaking, absolute_path, run);
  result.models.push_back(compare(before, after, settings ? &*settings : nullptr));
}

Input single_input(const std::string& path, const Config& config) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    throw UserError(fmt::format("`{}` is a folder; name two models, or a revision with `--base`", path));
  }
  FoundInputs found = find_inputs({.paths = {path}}, config);
  if (!found.failures.empty()) throw UserError(found.failures.front());
  return std::move(found.inputs.front());
}

class RevisionDiff {
 public:
  RevisionDiff(const git::Revision& revision, const RunSetup& run, const Rule& breaking)
      : revision_(revision), run_(run), breaking_(breaking) {}

  DiffResult run(const std::vector<std::string>& paths) && {
    result_.base = revision_.base();
    if (!revision_.base().caveat.empty()) result_.caveats.push_back(revision_.base().caveat);
    std::vector<Input> modified;
    std::vector<Input> added;
    for (auto& [input, files, is_loaded, change] : find_changes(paths)) {
      const std::string path = git::tracked_path(input.absolute_path, revision_);
      if (change == git::Change::none) {
        if (!is_unfetched_folder(input)) ++result_.unchanged;
      } else if (change == git::Change::unknown && revision_.blob_of(path)) {
        result_.caveats.push_back(
            fmt::format("`{}` is not compared: the revision does not record all of its files", input.path));
      } else if (revision_.lies_in_submodule(path)) {
        result_.caveats.push_back(
            fmt::format("`{}` lies in a submodule that changed; compare it from there", input.path));
      } else if (revision_.blob_of(path)) {
        modified.push_back(std::move(input));
      } else if (revision_.change_of(path) == git::Change::certain || std::ranges::count(named_, path) > 0) {
        added.push_back(std::move(input));  // Otherwise Git ignores it.
      }
    }
    compare_modified(modified);
    compare_added_and_removed(added, find_removed());
    std::ranges::stable_sort(result_.models, {}, &ModelDiff::path);
    return std::move(result_);
  }

 private:
  std::vector<git::ModelFiles> find_changes(const std::vector<std::string>& paths) {
    Sources sources{.may_be_empty = true};
    for (const std::string& path : paths) {
      const fs::path absolute = fs::absolute(path).lexically_normal();
      std::error_code error;
      const fs::path name = fs::is_directory(path, error) ? fs::canonical(path, error) : absolute;
      named_.push_back(git::tracked_path(name.has_filename() ? name : name.parent_path(), revision_));
      const bool is_there = fs::exists(path, error) || revision_.dvc_now().tracks(named_.back());
      if (is_there || !revision_.has(named_.back())) sources.paths.push_back(path);
    }
    FoundInputs found = find_inputs(sources, run_.config);
    result_.failures = std::move(found.failures);
    return git::find_changes(std::move(found.inputs), revision_, run_);
  }

  // In the whole repository, since a model may have moved here from anywhere.
  [[nodiscard]] std::vector<Input> find_removed() const {
    std::vector<Input> removed;
    for (const std::string& path : revision_.changes()) {
      if (!is_searched_for(path, run_.config) && std::ranges::count(named_, path) == 0) continue;
      if (!is_absent(path) || revision_.dvc_now().tracks(path) || !revision_.blob_of(path)) continue;
      removed.push_back({.path = fs::path(path).lexically_relative(fs::current_path()),
                         .absolute_path = path,
                         .stable_path = fs::path(path).lexically_relative(run_.config.folder)});
    }
    return removed;
  }

  // A new model may have come from any of them, and a rename must hide no break.
  void report_unlisted_folders() {
    for (const auto& [path, output] : revision_.dvc_then().all()) {
      if (!output.is_folder || revision_.dvc_now().tracks(path) || any_matches(run_.config.exclude, path)) continue;
      if (revision_.dvc_then().listing(output)) continue;
      result_.failures.push_back(fmt::format("cannot tell whether a new model comes from `{}`: {}",
                                             fs::path(path).lexically_relative(fs::current_path()).native(),
                                             revision_.explain_unfetched({.path = path}, "that removed folder")));
    }
  }

  void compare_modified(const std::vector<Input>& inputs) {
    const std::vector<Version> news = current_versions(inputs, run_, result_.failures);
    const std::vector<Version> olds = past_versions(inputs, revision_, run_, result_.failures);
    Pairing pairing(olds.size(), news.size());
    pairing.by(olds, news, &Version::path);
    for (std::size_t index = 0; index < news.size(); ++index) {
      if (const auto old = pairing.old_of(index)) add_comparison(result_, &olds[*old], news[index], run_, breaking_);
    }
  }

  void compare_added_and_removed(const std::vector<Input>& added, const std::vector<Input>& removed) {
    const std::vector<Version> news = current_versions(added, run_, result_.failures);
    const std::vector<Version> olds =
        added.empty() ? std::vector<Version>() : past_versions(removed, revision_, run_, result_.failures);
    if (!news.empty()) report_unlisted_folders();
    const Pairing pairing = pair_renamed(olds, news);
    git::Revision::Paths moved;
    for (std::size_t index = 0; index < news.size(); ++index) {
      const std::optional<std::size_t> origin = pairing.old_of(index);
      add_comparison(result_, origin ? &olds[*origin] : nullptr, news[index], run_, breaking_);
      if (!origin) continue;
      result_.models.back().status = ModelDiff::Status::renamed;
      moved.insert(olds[*origin].path);
    }
    for (const Input& input : removed) {
      const auto holds_it = [&](const std::string& path) { return is_within(input.absolute_path, path); };
      if (moved.contains(input.path) || std::ranges::none_of(named_, holds_it)) continue;
      result_.models.push_back({.status = ModelDiff::Status::removed, .path = input.path});
    }
  }

  const git::Revision& revision_;
  const RunSetup& run_;
  const Rule& breaking_;
  std::vector<std::string> named_;  // The paths as Git knows them.
  DiffResult result_;
};

}  // namespace

DiffResult diff_files(const std::string& old_path, const std::string& new_path, const RunSetup& run,
                      const Rule& breaking) {
  if (old_path == "-" && new_path == "-") throw UserError("only one of the two models can come from standard input");
  std::vector<Input> inputs;
  inputs.push_back(single_input(old_path, run.config));
  inputs.push_back(single_input(new_path, run.config));
  inputs[0].absolute_path = inputs[1].absolute_path;
  inputs[0].stable_path = inputs[1].stable_path;

  DiffResult result;
  const std::vector<Version> versions = current_versions(inputs, run, result.failures);
  if (versions.size() == 2) add_comparison(result, &versions.front(), versions.back(), run, breaking);
  return result;
}

DiffResult diff_with_revision(const std::vector<std::string>& paths, const git::Revision& revision, const RunSetup& run,
                              const Rule& breaking) {
  return RevisionDiff(revision, run, breaking).run(paths);
}

}  // namespace onnxlint
