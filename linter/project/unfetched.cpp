#include "linter/project/unfetched.h"

#include <fmt/format.h>

#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/project/find_inputs.h"
#include "linter/text/shell_word.h"

namespace onnxlint {

std::string Unfetched::explain(const std::string& typed) const {
  const std::string pull = "dvc pull " + shell_word(fs::path(typed).lexically_normal().native());
  if (!is_folder) return fmt::format("DVC has not fetched it; run `{}`", pull);
  return fmt::format("DVC has not fetched this folder, which may hold models; run `{}`, or add it to `exclude`", pull);
}

std::vector<Unfetched> unfetched_within(const std::string& place, const dvc::Outputs& outputs, const Config& config) {
  std::vector<Unfetched> found;
  std::error_code ignored;
  const auto add_file = [&](const std::string& path) {
    const bool is_wanted = path == place || (is_within(path, place) && is_searched_for(path, config));
    if (is_wanted && is_absent(path)) found.push_back({.path = path});
  };
  for (const dvc::Output* output : outputs.touching(place)) {
    const bool is_named = is_within(place, output->path);
    if (!is_named && any_matches(config.exclude, output->path)) continue;
    if (!output->is_folder) {
      add_file(output->path);
    } else if (const dvc::Listing* files = outputs.listing(*output)) {
      for (const auto& [name, md5] : *files) add_file(output->path + '/' + name);
    } else if (const std::string& path = is_named ? place : output->path;
               is_absent(path) || (fs::is_directory(path, ignored) && fs::is_empty(path, ignored))) {
      found.push_back({.path = path, .is_folder = path == output->path || !is_searched_for(path, config)});
    }
  }
  return found;
}

}  // namespace onnxlint
