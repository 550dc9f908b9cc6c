#include "linter/diff/diff_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/diff/renames.h"
#include "linter/diff/size_usage.h"
#include "linter/diff/versions.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/project/find_inputs.h"
#include "linter/project/unfetched.h"
#include "linter/run/changed_models.h"
#include "linter/text/phrases.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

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
                    const DiffRequest& request) {
  if (lacks_data(before, after)) {
    result.failures.push_back(fmt::format("cannot compare the weights of `{}`: its external data {}", after.path,
                                          after.snapshot->lacking_data));
  }
  const std::string absolute_path = (fs::path(run.config.folder) / after.stable_path).lexically_normal();
  const std::optional<RuleSettings> settings = settings_for(request.breaking, absolute_path, run);
  Demands demands{settings ? &*settings : nullptr, request.sizes, request.new_findings_fail};
  if (request.baseline) demands.baseline = request.baseline(after.absolute_path);
  result.models.push_back(compare(before, after, demands));
}

// Examines a version again if some of the sizes reach it only through the names of the other.
template <class Examine>
void share_sizes(Version& version, Input& input, const Version& other, const Examine& examine) {
  if (!version.snapshot || !other.snapshot) return;
  const std::vector<GivenSizes::Dimension> borrowed = borrowed_sizes(*version.snapshot, *other.snapshot);
  if (borrowed.empty()) return;
  std::ranges::copy(borrowed, std::back_inserter(input.wanted_sizes.dimensions));
  std::vector<Version> again = examine(std::span<const Input>(&input, 1));
  if (!again.empty()) version = std::move(again.front());
}

void note_sizes(SizeUsage& usage, const std::vector<Version>& versions, std::string_view when = {}) {
  for (const Version& version : versions) {
    if (version.snapshot) usage.note(quote(version.path).append(when), version.snapshot->sizes);
  }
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
  RevisionDiff(const git::Revision& revision, const RunSetup& run, const DiffRequest& request)
      : revision_(revision), run_(run), request_(request), size_usage_(request.sizes) {}

  DiffResult run(const std::vector<std::string>& paths) && {
    result_.base = revision_.base();
    result_.new_findings_fail = request_.new_findings_fail;
    std::vector<Input> modified;
    std::vector<Input> added;
    std::vector<Input> unchanged;
    for (auto& [input, files, is_loaded, change] : find_changes(paths)) {
      const std::string path = git::tracked_path(input.absolute_path, revision_);
      input.wanted_sizes = request_.sizes;
      if (change == git::Change::none) {
        if (!is_unfetched_folder(input)) unchanged.push_back(std::move(input));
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
    std::vector<Input> removed = find_removed();
    compare_added_and_removed(added, removed);
    result_.unchanged = unchanged.size();
    // The sizes may be meant for a model that could not be compared.
    if (result_.failures.empty() && result_.caveats.empty()) size_usage_.check(unchanged, run_);
    if (!revision_.base().caveat.empty()) result_.caveats.insert(result_.caveats.begin(), revision_.base().caveat);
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
                         .stable_path = fs::path(path).lexically_relative(run_.config.folder),
                         .wanted_sizes = request_.sizes});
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

  std::vector<Version> examine_new(std::span<const Input> inputs) {
    std::vector<Version> versions = current_versions(inputs, run_, result_.failures);
    note_sizes(size_usage_, versions);
    return versions;
  }

  std::vector<Version> examine_old(std::span<const Input> inputs) {
    std::vector<Version> versions = past_versions(inputs, revision_, run_, result_.failures);
    note_sizes(size_usage_, versions, " at " + quote(revision_.base().revision));
    return versions;
  }

  void compare_pair(Version& before, std::vector<Input>& old_inputs, Version& after, std::vector<Input>& new_inputs) {
    if (!request_.sizes.empty()) {
      Input& old_input = *std::ranges::find(old_inputs, before.path, &Input::path);
      Input& new_input = *std::ranges::find(new_inputs, after.path, &Input::path);
      share_sizes(before, old_input, after, [&](auto inputs) { return examine_old(inputs); });
      new_input.wanted_sizes = request_.sizes;  // It may be the same input.
      share_sizes(after, new_input, before, [&](auto inputs) { return examine_new(inputs); });
    }
    add_comparison(result_, &before, after, run_, request_);
  }

  void compare_modified(std::vector<Input>& inputs) {
    std::vector<Version> news = examine_new(inputs);
    std::vector<Version> olds = examine_old(inputs);
    Pairing pairing(olds.size(), news.size());
    pairing.by(olds, news, &Version::path);
    for (std::size_t index = 0; index < news.size(); ++index) {
      if (const auto old = pairing.old_of(index)) compare_pair(olds[*old], inputs, news[index], inputs);
    }
  }

  void compare_added_and_removed(std::vector<Input>& added, std::vector<Input>& removed) {
    std::vector<Version> news = examine_new(added);
    std::vector<Version> olds = added.empty() ? std::vector<Version>() : examine_old(removed);
    if (!news.empty()) report_unlisted_folders();
    const Pairing pairing = pair_renamed(olds, news);
    git::Revision::Paths moved;
    for (std::size_t index = 0; index < news.size(); ++index) {
      const std::optional<std::size_t> origin = pairing.old_of(index);
      if (!origin) {
        add_comparison(result_, nullptr, news[index], run_, request_);
        continue;
      }
      compare_pair(olds[*origin], removed, news[index], added);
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
  const DiffRequest& request_;
  SizeUsage size_usage_;
  std::vector<std::string> named_;  // The paths as Git knows them.
  DiffResult result_;
};

}  // namespace

DiffResult diff_files(const std::string& old_path, const std::string& new_path, const RunSetup& run,
                      const DiffRequest& request) {
  if (old_path == "-" && new_path == "-") throw UserError("only one of the two models can come from standard input");
  std::vector<Input> inputs;
  inputs.push_back(single_input(old_path, run.config));
  inputs.push_back(single_input(new_path, run.config));
  inputs[0].absolute_path = inputs[1].absolute_path;
  inputs[0].stable_path = inputs[1].stable_path;
  for (Input& input : inputs) input.wanted_sizes = request.sizes;

  DiffResult result{.new_findings_fail = request.new_findings_fail};
  const auto examine = [&](std::span<const Input> some) { return current_versions(some, run, result.failures); };
  std::vector<Version> versions = examine(inputs);
  if (versions.size() != 2) return result;
  SizeUsage usage(request.sizes);
  note_sizes(usage, versions);
  usage.check({}, run);
  share_sizes(versions[0], inputs[0], versions[1], examine);
  share_sizes(versions[1], inputs[1], versions[0], examine);
  add_comparison(result, &versions.front(), versions.back(), run, request);
  return result;
}

DiffResult diff_with_revision(const std::vector<std::string>& paths, const git::Revision& revision, const RunSetup& run,
                              const DiffRequest& request) {
  return RevisionDiff(revision, run, request).run(paths);
}

}  // namespace onnxlint
