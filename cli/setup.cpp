#include "cli/setup.h"

#include <fmt/format.h>

#include "linter/config/find_config.h"
#include "linter/config/read_config.h"
#include "linter/model/wording.h"
#include "linter/run/pattern_files.h"
#include "linter/text/user_error.h"
#include "plugins/toml/custom_rules.h"
#include "rules/registry.h"

namespace onnxlint::cli {
namespace {

std::vector<Selector> resolve(std::string_view flag, const std::vector<std::string>& names,
                              Selector (*parse)(std::string_view, const Catalogue&), const Catalogue& catalogue) {
  std::vector<Selector> selectors;
  try {
    for (const std::string& name : names) selectors.push_back(parse(name, catalogue));
  } catch (const UserError& error) {
    throw UserError(fmt::format("{}: {}", flag, error.what()));
  }
  return selectors;
}

std::optional<ConfigFile> find_config(const ModelArguments& arguments) {
  if (arguments.isolated) return std::nullopt;
  return arguments.config_file ? config_from_file(*arguments.config_file) : nearest_config();
}

void load_plugins(const ModelArguments& arguments, const std::optional<ConfigFile>& file, Setup& setup) {
  const Preamble preamble = file ? read_preamble(*file) : Preamble();
  const Limits limits{arguments.flags.time_limit.value_or(preamble.limits.seconds),
                      arguments.flags.memory_limit.value_or(preamble.limits.mebibytes)};
  plugins::Host host(setup, limits);
  if (file) host.add(plugins::read_custom_rules(*file));
  const auto refer_to = [&](const std::string& name, const std::string& folder) {
    plugins::Reference reference(name, folder);
    if (reference.kind != plugins::Reference::Kind::python_package) {
      setup.own_files.push_back({"the plugin", reference.location});
    }
    return reference;
  };
  for (const std::string& name : arguments.plugins) host.load(refer_to(name, "."));
  for (const std::string& name : preamble.plugins) {
    const plugins::Reference reference = refer_to(name, file->folder());
    // A configuration that was merely found may have come with a download or a pull request.
    if (!reference.is_code() || arguments.config_file || arguments.trust_plugins) {
      host.load(reference);
    } else if (!host.has_tried(reference)) {
      setup.failures.push_back(fmt::format(
          "plugin {} was not loaded, so its rules did not run: it is code, and {} was found rather than named. If you "
          "trust it, pass `--trust-plugins` or `--config {}`",
          quote(name), quote(file->name()), file->name()));
    }
  }
}

}  // namespace

Setup set_up(const ModelArguments& arguments) {
  Setup setup;
  setup.rules.assign(rules::all().begin(), rules::all().end());
  setup.reporters.assign(reporters::all().begin(), reporters::all().end());
  const std::optional<ConfigFile> file = find_config(arguments);
  load_plugins(arguments, file, setup);
  setup.catalogue = {setup.rules, &rules::unreadable_model::rule, &rules::incomplete_analysis::rule,
                     !setup.failures.empty()};

  setup.flags = arguments.flags;
  if (!arguments.select.empty()) {
    setup.flags.select = resolve("--select", arguments.select, parse_selected, setup.catalogue);
  }
  setup.flags.ignore = resolve("--ignore", arguments.ignore, parse_ignored, setup.catalogue);
  if (arguments.skip_weights) setup.flags.skip_weights = true;
  setup.config = file ? read_config(*file, setup.catalogue) : default_config();
  if (file) setup.own_files.push_back({"the configuration", setup.config.file});
  if (setup.config.baseline) setup.own_files.push_back({baseline_role, *setup.config.baseline});
  follow_linked_models(setup.config, arguments.sources);
  return setup;
}

void require_rules(const Setup& setup) {
  if (setup.catalogue.lacks_plugin || selects_any_check(setup.config, setup.flags, setup.catalogue)) return;
  const bool by_flags = setup.flags.select || !setup.flags.ignore.empty() || setup.flags.skip_weights;
  throw UserError(
      fmt::format("no rule is left to check the models with: {}; note that most target rules need a target, "
                  "`broken-contract` needs a "
                  "contract, and skipping the weights turns off the rules that read them",
                  by_flags ? "see `--select` and `--ignore`"
                           : fmt::format("see `select` and `ignore` in {}", quote(setup.config.file))));
}

}  // namespace onnxlint::cli
