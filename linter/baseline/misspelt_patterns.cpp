#include "linter/baseline/misspelt_patterns.h"

#include <fmt/format.h>

#include <ranges>

#include "linter/model/wording.h"
#include "linter/platform/path.h"
#include "linter/text/mapped.h"
#include "linter/text/spelling.h"

namespace onnxlint {
namespace {

using Paths = std::vector<std::string>;

// For each pattern, the first of the paths that it matches; null if there is none.
std::vector<const std::string*> first_matches(std::span<const PathGlob* const> globs, const Paths& paths,
                                              bool in_any_case) {
  std::vector<GlobIndex::Entry> entries;
  for (const PathGlob* glob : globs) entries.push_back({in_any_case ? glob->in_lower_case() : *glob, entries.size()});
  const GlobIndex index(std::move(entries));
  std::vector<const std::string*> firsts(globs.size());
  for (const std::string& path : paths | std::views::reverse) {
    for (const std::size_t number : index.matching(in_any_case ? lower_case(path) : path)) firsts[number] = &path;
  }
  return firsts;
}

// `candidates` are the files that the patterns may have been meant for.
void complain(std::span<const PathGlob* const> globs, const Paths& candidates, const Config& config,
              const Coverage& coverage, std::vector<std::string>& complaints) {
  const std::vector<const std::string*> meant = first_matches(globs, candidates, true);
  const std::vector<const std::string*> exact = first_matches(globs, candidates, false);
  std::vector<const std::string*> anywhere;
  for (std::size_t index = 0; index < globs.size(); ++index) {
    if (!meant[index] || exact[index] || !globs[index]->stays_within(config.folder) || !coverage.all_files()) continue;
    if (anywhere.empty()) anywhere = first_matches(globs, *coverage.all_files(), false);
    if (anywhere[index]) continue;
    complaints.push_back(fmt::format("{}: the pattern {} matches no file; it differs from {} in letter case",
                                     config.file, quote(globs[index]->written()),
                                     quote(fs::path(*meant[index]).lexically_relative(config.folder).native())));
  }
}

}  // namespace

std::vector<std::string> misspelt_patterns(const Config& config, std::span<const Input* const> inputs,
                                           const Coverage& coverage) {
  std::vector<const PathGlob*> globs;
  const auto add = [&](const std::vector<PathGlob>& more) {
    for (const PathGlob& glob : more) globs.push_back(&glob);
  };
  add(config.exclude);
  for (const ModelEntry& model : config.models) add(model.paths);
  for (const Allow& allow : config.allows) add(allow.paths);
  std::vector<std::string> complaints;
  complain(globs, mapped(inputs, &Input::absolute_path), config, coverage, complaints);

  // What `include` has missed is not among the inputs.
  if (!config.include.empty() && coverage.has_searched(config.folder) && coverage.all_files()) {
    globs.clear();
    add(config.include);
    complain(globs, *coverage.all_files(), config, coverage, complaints);
  }
  return complaints;
}

}  // namespace onnxlint
