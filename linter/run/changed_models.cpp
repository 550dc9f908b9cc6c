#include "linter/run/changed_models.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "linter/load/lfs_pointer.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/project/find_inputs.h"
#include "linter/project/unfetched.h"
#include "linter/structure/data_files.h"
#include "linter/text/encoding.h"
#include "linter/text/shell_word.h"
#include "linter/text/user_error.h"

namespace onnxlint::git {
namespace {

using Locations = std::vector<std::string>;

std::string without_links(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : resolved;
}

void require_history(const Input& input, const Revision& revision) {
  if (input.spool.is_open()) {
    throw UserError(fmt::format("`{}` is a stream, which has no history in Git; name a file or a folder", input.path));
  }
  if (!is_within(tracked_path(input.absolute_path, revision), revision.base().repository)) {
    throw UserError(fmt::format("`{}` lies outside the Git repository `{}`", input.path, revision.base().repository));
  }
}

// Anything but text that can be read, so that a new README does not make its neighbours suspect.
bool may_be_data(const std::string& path) {
  constexpr std::size_t sample = 4096;
  try {
    const std::shared_ptr<ByteSource> bytes = ByteSource::open(path);
    return is_lfs_pointer(*bytes) || !is_plain_text(bytes->read(0, sample));
  } catch (const IoError&) {
    return true;
  }
}

// For a model that cannot be loaded: whether anything has changed in its folder that could be its data.
class Neighbours {
 public:
  Neighbours(const Revision& revision, std::span<const ModelFiles> models) : changes_(revision.changes()) {
    for (const ModelFiles& model : models) models_.insert(tracked_path(model.input.absolute_path, revision));
  }

  bool may_have_changed(const Input& input) {
    const auto [entry, is_new] = by_folder_.try_emplace(input.data_folder.value_or("."), false);
    if (!is_new) return entry->second;
    const std::string folder = without_links(entry->first) + '/';
    for (auto at = changes_.lower_bound(folder); at != changes_.end() && at->starts_with(folder); ++at) {
      const bool is_model = models_.contains(*at) || (has_model_extension(*at) && is_absent(*at));
      if (!is_model && !dvc::is_record(*at) && may_be_data(*at)) return entry->second = true;
    }
    return false;
  }

 private:
  const Revision::Paths& changes_;
  Revision::Paths models_;
  std::map<std::string, bool> by_folder_;
};

// By their spelling alone: a file that has become a link out of the folder has changed like any other.
Locations list_locations(const Subject& subject, const NoRequest& /*request*/) {
  Analyses analyses(subject.model);
  std::set<std::string> locations;
  for (const DataFile& data : analyses.get<DataFiles>().all()) {
    const fs::path location = fs::path(data.location).lexically_normal();
    const bool stays_inside = !location.empty() && location.is_relative() && *location.begin() != "..";
    if (stays_inside && data.location.find('\0') == std::string_view::npos) locations.insert(location);
  }
  return {locations.begin(), locations.end()};
}

}  // namespace

std::string tracked_path(const std::string& absolute_path, const Revision& revision) {
  const fs::path path(absolute_path);
  std::string resolved = fs::path(without_links(path.parent_path())) / path.filename();
  return is_within(resolved, revision.base().repository) ? resolved : absolute_path;
}

const ModelJob<NoRequest, Locations> data_locations_job("data locations", list_locations);

std::vector<ModelFiles> files_of_models(std::vector<Input> inputs, const RunSetup& run) {
  const auto locations = data_locations_job.run_on(inputs, run);
  std::vector<ModelFiles> models;
  std::set<std::string> data;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    ModelFiles model{.input = std::move(inputs[index]), .is_loaded = locations[index].result.has_value()};
    model.files.push_back(model.input.absolute_path);
    const fs::path folder = fs::absolute(model.input.data_folder.value_or("."));
    for (const std::string& location : locations[index].result.value_or(Locations())) {
      model.files.push_back(folder / location);
      data.insert(without_links(model.files.back()));
    }
    models.push_back(std::move(model));
  }
  std::erase_if(models, [&](const ModelFiles& model) {
    return !model.is_loaded && data.contains(without_links(model.input.absolute_path));
  });
  return models;
}

std::vector<ModelFiles> find_changes(std::vector<Input> inputs, const Revision& revision, const RunSetup& run) {
  for (const Input& input : inputs) require_history(input, revision);
  std::vector<ModelFiles> models = files_of_models(std::move(inputs), run);
  Neighbours neighbours(revision, models);
  for (auto& [input, files, is_loaded, change] : models) {
    if (!is_loaded && neighbours.may_have_changed(input)) change = Change::certain;
    for (const std::string& file : files) {
      change = std::max(change, revision.change_of(file));
      if (!revision.is_stale(file)) continue;
      const std::string typed = fs::path(file).lexically_normal().lexically_proximate(fs::current_path());
      input.absence = fmt::format("{} is older than DVC's record of it; run `dvc pull {}`",
                                  &file == files.data() ? "It" : "Its external data", shell_word(typed));
    }
  }
  return models;
}

std::size_t keep_changed(std::vector<Input>& inputs, const Revision& revision, const RunSetup& run) {
  std::size_t unchanged = 0;
  for (auto& [input, files, is_loaded, change] : find_changes(std::exchange(inputs, {}), revision, run)) {
    if (change != Change::none) {
      inputs.push_back(std::move(input));
    } else if (!is_unfetched_folder(input)) {
      ++unchanged;
    }
  }
  return unchanged;
}

}  // namespace onnxlint::git
