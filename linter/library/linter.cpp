#include "linter/library/linter.h"

#include <fmt/format.h>

#include "linter/config/find_config.h"
#include "linter/config/read_config.h"
#include "linter/diff/snapshot.h"
#include "linter/model/wording.h"
#include "linter/platform/files.h"
#include "linter/project/pattern_files.h"
#include "linter/ranges/measurements.h"
#include "linter/run/acceptance.h"
#include "linter/run/changed_models.h"
#include "linter/run/fix_files.h"
#include "linter/targets/find_target.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"
#include "linter/workers/serve.h"
#include "plugins/native/native_plugin.h"
#include "plugins/toml/custom_rules.h"
#include "rules/registry.h"

namespace onnxlint {
namespace {

template <class Parse>
auto resolve(std::string_view flag, const std::vector<std::string>& names, const Parse& parse) try {
  return mapped(names, parse);
} catch (const UserError& error) {
  throw UserError(fmt::format("{}: {}", flag, error.what()));
}

Layer flags_from(const LinterOptions& options, const Catalogue& catalogue, RememberedFiles& files) {
  Layer flags{.fail_on = options.fail_on,
              .time_limit = options.time_limit,
              .memory_limit = options.memory_limit,
              .contract = options.contract,
              .draws = options.draws,
              .gives_sizes = !options.sizes.empty()};
  if (!options.select.empty()) {
    flags.select =
        resolve("--select", options.select, [&](const auto& name) { return parse_selected(name, catalogue); });
  }
  flags.ignore = resolve("--ignore", options.ignore, [&](const auto& name) { return parse_ignored(name, catalogue); });
  if (!options.targets.empty()) {
    flags.targets =
        resolve("--target", options.targets, [&](const auto& name) { return find_target(name, ".", &files); });
  }
  if (options.audits) {
    const Rule& rule = catalogue.find("custom-operator");
    flags.rules.push_back({.rule = &rule, .options = {{rule.options.front(), true}}});
  }
  if (options.skip_weights) flags.skip_weights = true;
  if (!options.source_roots.empty()) flags.source_roots = options.source_roots;
  return flags;
}

}  // namespace

/// The options, and all that setting up has learnt from files and plugins.
struct Linter::Recipe {
  LinterOptions options;
  std::string config_name;  // Empty if there is none.
  std::string config_folder;
  plugins::Learnt learnt;
  std::vector<std::pair<std::string, std::size_t>> linked_models;
};

Linter::Linter(LinterOptions options, const std::vector<std::string>& paths) {
  Recipe recipe{std::move(options)};
  RememberedFiles& files = recipe.learnt.files;
  const std::optional<std::string>& named = recipe.options.config_file;
  std::optional<ConfigFile> file;
  if (!recipe.options.isolated) file = named ? config_from_file(*named, files) : nearest_config(files);
  assemble(recipe, file);
  follow_linked_models(run_.config, {.paths = paths});

  if (file) own_files_.push_back({"the configuration", run_.config.file});
  if (run_.config.baseline) own_files_.push_back({baseline_role, *run_.config.baseline});
  for (const auto& [path, text] : files.texts) own_files_.push_back({.path = path});

  if (file) recipe.config_name = file->name();
  recipe.config_folder = run_.config.folder;
  recipe.linked_models.assign(run_.config.linked_models.begin(), run_.config.linked_models.end());
  run_.recipe = packing::pack(recipe);
}

Linter::Linter(Recipe& recipe) {
  const std::string& name = recipe.config_name;
  assemble(recipe, name.empty() ? std::nullopt
                                : ConfigFile::parse(recipe.learnt.files.read(name, 0), name, recipe.config_folder));
  run_.config.linked_models.insert(recipe.linked_models.begin(), recipe.linked_models.end());
}

void Linter::assemble(Recipe& recipe, const std::optional<ConfigFile>& file) {
  run_.workers = recipe.options.workers;
  run_.sizes = recipe.options.sizes;
  if (const std::optional<std::string>& path = recipe.options.measured) {
    run_.measured = std::make_shared<Measurements>(read_measurements(*path, recipe.learnt.files));
  }
  run_.workspace = recipe.options.workspace;
  registry_.rules.assign(rules::all().begin(), rules::all().end());
  registry_.reporters.assign(reporters::all().begin(), reporters::all().end());
  load_plugins(recipe, file);
  run_.catalogue = {registry_.rules, &rules::unreadable_model::rule, &rules::incomplete_analysis::rule,
                    !registry_.failures.empty()};
  run_.flags = flags_from(recipe.options, run_.catalogue, recipe.learnt.files);
  run_.config = file ? read_config(*file, run_.catalogue, &recipe.learnt.files) : default_config();
}

void Linter::load_plugins(Recipe& recipe, const std::optional<ConfigFile>& file) {
  const LinterOptions& options = recipe.options;
  const Preamble preamble = file ? read_preamble(*file) : Preamble();
  const Limits limits{options.time_limit.value_or(preamble.limits.seconds),
                      options.memory_limit.value_or(preamble.limits.mebibytes)};
  plugins::Host host(registry_, run_, recipe.learnt, limits);
  if (file) host.add(plugins::read_custom_rules(*file));
  const auto refer_to = [&](const std::string& name, const std::string& folder) {
    plugins::Reference reference(name, folder);
    if (reference.kind != plugins::Reference::Kind::python_package) {
      own_files_.push_back({"the plugin", reference.location});
    }
    return reference;
  };
  for (const std::string& name : options.plugins) host.load(refer_to(name, "."));
  for (const std::string& name : preamble.plugins) {
    const plugins::Reference reference = refer_to(name, file->folder());
    // A configuration that was merely found may have come with a download or a pull request.
    if (!reference.is_code() || options.config_file || options.trust_plugins) {
      host.load(reference);
    } else if (!host.has_tried(reference)) {
      registry_.failures.push_back(fmt::format(
          "plugin {} was not loaded, so its rules did not run: it is code, and {} was found rather than named. If you "
          "trust it, pass `--trust-plugins` or `--config {}`",
          quote(name), quote(file->name()), file->name()));
    }
  }
}

FileReport Linter::lint(const std::string& path, const Watch& watch) const {
  return lint_input(input_at(path, run_.config), watch);
}

FileReport Linter::lint_bytes(std::string_view bytes, const std::string& path, std::optional<std::string> data_folder,
                              const Watch& watch) const {
  Input input = input_at(path, run_.config, make_memory_file(bytes));
  input.data_folder = std::move(data_folder);
  return lint_input(input, watch);
}

FileReport Linter::lint_input(const Input& input, const Watch& watch) const {
  CheckResult result = check_files({&input, 1}, run_, check_job, watch);
  if (result.files.empty()) throw UserError(result.failures.front());
  accept_findings(result);
  return std::move(result.files.front());
}

void Linter::require_rules() const {
  if (run_.catalogue.lacks_plugin || selects_any_check(run_.config, run_.flags, run_.catalogue)) return;
  const bool by_flags = run_.flags.select || !run_.flags.ignore.empty() || run_.flags.skip_weights;
  throw UserError(
      fmt::format("no rule is left to check the models with: {}; note that most target rules need a target, "
                  "`broken-contract` needs a contract, and skipping the weights turns off the rules that read them",
                  by_flags ? "see `--select` and `--ignore`"
                           : fmt::format("see `select` and `ignore` in {}", quote(run_.config.file))));
}

void Linter::serve_if_worker(std::span<const std::string> arguments, std::vector<const JobKind*> own_jobs) {
  std::optional<WorkerLink> link = WorkerLink::from_arguments(arguments);
  if (!link) return;
  own_jobs.insert(own_jobs.end(), {&check_job, &fix_job, &snapshot_job, &size_fit_job, &last_node_job,
                                   &git::data_locations_job, &plugins::native_offer_job, &plugins::native_report_job});
  std::unique_ptr<Linter> copy;
  serve(*link, own_jobs, [&](std::string_view packed) -> const RunSetup& {
    // There is no recipe yet while the parent asks its plugins what they offer.
    Recipe recipe = packed.empty() ? Recipe() : packing::unpack<Recipe>(packed);
    copy.reset(new Linter(recipe));
    return copy->run_;
  });
}

}  // namespace onnxlint
