#include "server/setup.h"

#include "linter/config/find_config.h"
#include "linter/config/read_config.h"
#include "linter/platform/files.h"
#include "linter/platform/path.h"
#include "linter/project/find_inputs.h"
#include "linter/text/encoding.h"
#include "linter/text/user_error.h"
#include "plugins/toml/custom_rules.h"

namespace onnxlint::server {
namespace {

// Any of these may become the configuration.
std::vector<std::string> possible_configs(const Options& options) {
  if (options.linter.config_file) return {*options.linter.config_file};
  std::vector<std::string> files;
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    files.insert(files.end(), {(folder / config_file_name).string(), (folder / "pyproject.toml").string()});
    if (!folder.has_relative_path()) return files;
  }
}

}  // namespace

Setup::Setup(const Options& options, Root folder, bool is_trusted)
    : root(std::move(folder)),
      is_configurable(is_trusted && !root.path.empty()),
      reads_config(is_configurable && !options.linter.isolated),
      data_folder(options.data_folder) {
  LinterOptions plain;
  plain.isolated = true;
  plain.time_limit = options.linter.time_limit;
  plain.memory_limit = options.linter.memory_limit;
  plain.workers = options.linter.workers;
  isolated = std::make_unique<Linter>(plain);
  if (!is_configurable) return;

  const auto watch = [&](const std::string& file) { sources.emplace_back(file, FileVersion::of(file)); };
  if (reads_config) std::ranges::for_each(possible_configs(options), watch);
  try {
    auto linter = std::make_unique<Linter>(options.linter, std::vector<std::string>{"."});
    for (const OwnFile& file : linter->own_files()) watch(file.path);
    failures = linter->failures();
    linter->require_rules();
    if (options.baseline) watch(*options.baseline);
    const std::optional<std::string>& recorded = options.baseline ? options.baseline : linter->setup().config.baseline;
    if (recorded && !options.no_baseline) baseline = Baseline::read(*recorded);
    own = std::move(linter);
  } catch (const UserError& error) {
    failures.emplace_back(error.what());
  }
  for (const std::string& failure : failures) {
    if (std::optional<Problem> problem = place_failure(failure, root)) {
      watch(problem->spot.address.path);
      problems.push_back(std::move(*problem));
    }
  }
}

Input Setup::input_for(const std::string& path, const std::optional<std::string>& text) const {
  Input input = input_at(root.relative(path), run_for(path).config);
  if (data_folder && configures(path)) input.data_folder = data_folder;
  if (text) input.spool = make_memory_file(*text);
  return input;
}

std::vector<FindingRecord> Setup::recorded_for(const std::string& path) const {
  if (!baseline || !configures(path)) return {};
  return baseline->recorded_for(input_for(path), run_for(path).catalogue).findings;
}

std::optional<std::string> Setup::config_path() const {
  if (!reads_config || !own) return std::nullopt;
  const std::string& file = own->setup().config.file;
  return root.absolute(file.empty() ? std::string(config_file_name) : file);
}

std::optional<Problem> Setup::check_config(const std::string& path, const std::string& text) const try {
  const std::string folder = fs::path(path).parent_path().string();
  if (const std::optional<ConfigFile> file = ConfigFile::parse(text, path, folder)) {
    plugins::read_custom_rules(*file);
    read_preamble(*file);
    // No plugin is loaded before the file is saved, so any `vendor/name` may yet be a rule.
    Catalogue catalogue = isolated->setup().catalogue;
    catalogue.lacks_plugin = true;
    read_config(*file, catalogue);
  }
  return std::nullopt;
} catch (const UserError& error) {
  std::optional<Problem> problem = place_failure(error.what(), root, decode_text(text));
  if (problem && problem->spot.address.path != path) problem.reset();
  return problem;
}

}  // namespace onnxlint::server
