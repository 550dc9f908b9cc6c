#include "linter/project/pattern_files.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "linter/platform/path.h"

namespace onnxlint {
namespace {

using Paths = std::vector<std::string>;

// Linting one file must not cost a search of a huge tree.
constexpr std::size_t most_files_outside_search = 5000;

std::optional<Paths> files_at(const std::string& start, std::span<const std::string> searched_folders) {
  std::error_code ignored;
  if (!fs::is_directory(start, ignored)) return fs::exists(start, ignored) ? Paths{start} : Paths();
  const bool is_searched =
      std::ranges::any_of(searched_folders, [&](const std::string& folder) { return is_within(start, folder); });
  return present_files(start, is_searched ? std::numeric_limits<std::size_t>::max() : most_files_outside_search);
}

}  // namespace

std::vector<std::optional<Paths>> files_matching(std::span<const PathGlob> globs,
                                                 std::span<const std::string> searched_folders) {
  std::map<std::string, std::vector<GlobIndex::Entry>> by_start;
  for (std::size_t number = 0; number < globs.size(); ++number) {
    by_start[globs[number].start()].push_back({globs[number], number});
  }
  std::vector<std::optional<Paths>> matches(globs.size());
  for (auto& [start, entries] : by_start) {
    const std::optional<Paths> files = files_at(start, searched_folders);
    if (!files) continue;
    for (const GlobIndex::Entry& entry : entries) matches[entry.number].emplace();
    const GlobIndex index(std::move(entries));
    for (const std::string& file : *files) {
      for (const std::size_t number : index.matching(file)) matches[number]->push_back(file);
    }
  }
  return matches;
}

void follow_linked_models(Config& config, const Sources& sources) {
  std::vector<PathGlob> globs;
  std::vector<std::size_t> owners;
  for (std::size_t number = 0; number < config.models.size(); ++number) {
    for (const PathGlob& glob : config.models[number].paths) {
      // A file's name matches in whatever folder it really lies, which spares a search of the whole project.
      const bool is_file_name = glob.floats() && has_model_extension(glob.written());
      const PathGlob followed = is_file_name ? PathGlob("./" + glob.written(), config.folder) : glob;
      if (is_file_name && !followed.is_literal()) continue;
      globs.push_back(followed);
      owners.push_back(number);
    }
  }
  if (globs.empty()) return;
  const std::vector<std::optional<Paths>> matches = files_matching(globs, named_folders(sources, config));
  for (std::size_t index = 0; index < globs.size(); ++index) {
    for (const std::string& file : matches[index].value_or(Paths())) {
      if (!globs[index].is_for_file(file) && !is_searched_for(file, config)) continue;
      const RealNames real = real_names(file);
      for (const std::string& name : std::set{real.in_real_folder, real.target}) {
        if (name != file) config.linked_models.emplace(name, owners[index]);
      }
    }
  }
}

}  // namespace onnxlint
