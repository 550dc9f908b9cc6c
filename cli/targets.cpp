#include "reporters/views/target_matrix.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "cli/commands.h"
#include "cli/model_options.h"
#include "cli/report_unchecked.h"
#include "linter/targets/find_target.h"
#include "linter/text/formatting.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

Targets built_in_targets() {
  Targets targets;
  for (const std::string_view name : built_in_target_names()) targets.push_back(find_target(name, "."));
  return targets;
}

// The rules whose errors mean that a model runs nowhere. Whether an operator is known is for each target to say.
Settings validity_settings(const Catalogue& catalogue) {
  Settings settings;
  for (const Rule* rule : catalogue.rules) {
    const Category category = rule->category;
    const bool is_about_validity =
        category == Category::file || category == Category::opset || category == Category::validity;
    if (is_about_validity && rule->severity == Severity::error && rule->id != "unknown-operator") {
      settings.rules.push_back({.rule = rule});
    }
  }
  return settings;
}

// Profiles are read before the rules are known.
void check_rule_ids(const targets::Profile& profile, const Catalogue& catalogue) {
  if (!profile.tolerates) return;
  try {
    for (const std::string& id : *profile.tolerates) std::ignore = catalogue.find(id);
  } catch (const UserError& error) {
    throw UserError(fmt::format("in `tolerates` of the target `{}`: {}", profile.name, error.what()));
  }
}

ExitCode print_matrices(const ModelArguments& arguments, bool as_json, unsigned jobs) {
  const Setup setup = set_up(arguments);
  const FoundInputs found = find_inputs(arguments.sources, setup.config);
  std::ranges::for_each(setup.failures, print_error);
  std::ranges::for_each(found.failures, print_error);
  ExitCode code = setup.failures.empty() && found.failures.empty() ? ExitCode::clean : ExitCode::trouble;
  if (found.inputs.empty()) return code;

  const RunSetup run = setup.run(jobs);
  const std::vector<FilePlan> plans = run.plans(found.inputs);
  std::vector<Targets> targets;
  for (const FilePlan& plan : plans) {
    targets.push_back(plan.settings.targets.empty() ? built_in_targets() : plan.settings.targets);
    for (const auto& target : plan.settings.targets) check_rule_ids(*target->profile, setup.catalogue);
  }
  const Settings validity = validity_settings(setup.catalogue);
  const std::shared_ptr<const Target> runtime = find_target("onnxruntime", ".");
  const ModelJob job = [&](const Model& model, std::size_t index) {
    const targets::Matrix matrix = targets::matrix_of(model, targets[index], validity, *runtime);
    const std::string& path = found.inputs[index].path;
    return as_json ? views::matrix_json(path, matrix) : views::matrix_text(path, matrix, *runtime);
  };
  std::vector<ModelOutcome> outcomes = run_on_models(found.inputs, plans, job, run.pool);

  std::vector<std::string> parts;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (auto* text = std::get_if<std::string>(&outcomes[i])) {
      parts.push_back(std::move(*text));
    } else {
      code = std::max(code, report_unchecked(found.inputs[i], outcomes[i], setup.catalogue));
    }
  }
  print(as_json ? views::matrices_json(parts) : separated(parts, "\n"));
  return code;
}

}  // namespace

ExitCode run_targets(CommandLine& line) {
  static constexpr auto formats = std::to_array<std::string_view>({"text", "json"});
  std::size_t format = 0;
  unsigned jobs = 1;
  ModelArguments arguments;
  line.format(formats, format);
  add_target_option(line, arguments);
  add_plugin_options(line, arguments);
  add_model_options(line, arguments);
  add_jobs_option(line, jobs);
  arguments.sources.paths = line.parse();
  const bool as_json = format != 0;
  if (!arguments.sources.paths.empty()) return print_matrices(arguments, as_json, jobs);

  const Targets listed = arguments.flags.targets ? *arguments.flags.targets : built_in_targets();
  print(as_json ? views::target_list_json(listed) : views::target_list_text(listed));
  return ExitCode::clean;
}

}  // namespace onnxlint::cli
