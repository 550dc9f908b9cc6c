#include "linter/run/commit_models.h"

#include <algorithm>

#include "linter/git/route.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/project/find_inputs.h"
#include "linter/run/changed_models.h"
#include "linter/text/user_error.h"

namespace onnxlint::git {
namespace {

using Paths = Revision::Paths;

// A changed `dvc.lock` counts for the outputs that changed. One that is named all the same, as under `--all-files`,
// counts for all.
void add_outputs(const std::string& record, const Revision& revision, Paths& touched) {
  const Paths& changes = revision.changes();
  for (const auto& [path, output] : revision.dvc_now().all()) {
    if (output.record != record) continue;
    if (!changes.contains(record) || changes.contains(path)) touched.insert(path);
    for (auto at = changes.lower_bound(path + '/'); at != changes.end() && is_within(*at, path); ++at) {
      touched.insert(*at);
    }
  }
}

Paths touched_by(const Paths& named, const Revision& revision, const Config& config) {
  const dvc::Outputs& outputs = revision.dvc_now();
  Paths touched = named;
  for (const std::string& path : named) {
    if (!dvc::is_record(path) || any_matches(config.exclude, path)) continue;
    if (const auto failure = outputs.failures().find(path); failure != outputs.failures().end()) {
      throw UserError(cannot_read(fs::path(path).lexically_proximate(fs::current_path()).native(), failure->second));
    }
    add_outputs(path, revision, touched);
  }
  for (const std::string& path : revision.changes()) {
    if (is_absent(path) && !outputs.tracks(path)) touched.insert(path);
  }
  return touched;
}

// From Git's and DVC's records, since a search of the working tree could take long at every commit.
Paths candidates_for(const Paths& touched, const Revision& revision, const Config& config) {
  Paths paths = revision.known_paths();
  paths.insert(touched.begin(), touched.end());
  std::erase_if(paths, [&](const std::string& path) { return !is_searched_for(path, config) || is_absent(path); });
  for (const auto& [path, output] : revision.dvc_now().all()) {
    const auto inside = touched.lower_bound(path + '/');
    const bool is_touched = touched.contains(path) || (inside != touched.end() && is_within(*inside, path));
    if (output.is_folder ? is_touched : is_searched_for(path, config)) paths.insert(path);
  }
  return paths;
}

}  // namespace

std::vector<std::string> models_of_commit(const std::vector<std::string>& files, const RunSetup& run,
                                          Paths& files_read) {
  const Revision revision(find_base_of_hook());
  std::vector<std::string> chosen;
  Paths named;
  for (const std::string& file : files) {
    // A folder is searched as ever, and what does not exist is reported as ever.
    if (std::error_code ignored; fs::is_directory(file, ignored) || is_absent(file)) chosen.push_back(file);
    named.insert(tracked_path(fs::absolute(file).lexically_normal(), revision));
  }
  const Paths touched = touched_by(named, revision, run.config);
  Sources sources{.force_exclude = true};
  for (const std::string& path : candidates_for(touched, revision, run.config)) {
    sources.paths.push_back(fs::path(path).lexically_proximate(fs::current_path()));
  }
  const auto is_touched = [&](const std::string& file) { return passes_through(route_to(file), touched); };
  FoundInputs found = find_inputs(sources, run.config);
  files_read.merge(found.files_read);
  files_read.merge(revision.files_read());
  for (const ModelFiles& model : files_of_models(std::move(found.inputs), run)) {
    if (std::ranges::any_of(model.files, is_touched)) chosen.push_back(model.input.path);
  }
  return chosen;
}

}  // namespace onnxlint::git
