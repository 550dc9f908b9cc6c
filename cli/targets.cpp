#include "reporters/views/target_matrix.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/model_options.h"
#include "linter/sizes/size_wording.h"
#include "linter/targets/find_target.h"
#include "linter/text/formatting.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

Targets built_in_targets() {
  return mapped(built_in_target_names(), [](std::string_view name) { return find_target(name, "."); });
}

// The rules whose errors mean that a model runs nowhere. Whether an operator is known is for each target to say.
Settings validity_settings(const Catalogue& catalogue) {
  constexpr std::array categories{Category::file, Category::opset, Category::validity, Category::numerics};
  Settings settings;
  for (const Rule* rule : catalogue.rules) {
    const bool is_about_validity = std::ranges::count(categories, rule->category) != 0;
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

ShownMatrix write_matrix(const Subject& subject, const bool& as_json) {
  const auto& [model, input, run] = subject;
  Targets chosen = run.plan(input.absolute_path).settings.targets;
  const bool are_named = !chosen.empty();
  if (!are_named) chosen = built_in_targets();
  const std::shared_ptr<const Target> runtime = find_target("onnxruntime", ".");
  const targets::Matrix matrix = targets::matrix_of(model, chosen, validity_settings(run.catalogue), *runtime);
  std::string text =
      as_json ? views::matrix_json(input.path, matrix) : views::matrix_text(input.path, matrix, *runtime, are_named);
  return {{std::move(text), failure_at_given_sizes(model)},
          are_named && std::ranges::any_of(matrix.verdicts, &targets::Verdict::fails)};
}

constexpr ModelJob<bool, ShownMatrix> matrix_job("matrix", write_matrix);

ExitCode print_matrices(const ModelArguments& arguments, bool as_json) {
  const Linter linter = make_linter(arguments);
  const RunSetup& run = linter.setup();
  const FoundInputs found = find_inputs(arguments.sources, run.config);
  std::ranges::for_each(linter.failures(), print_error);
  std::ranges::for_each(found.failures, print_error);
  ExitCode code = linter.failures().empty() && found.failures.empty() ? ExitCode::clean : ExitCode::trouble;
  if (found.inputs.empty()) return code;

  for (const Input& input : found.inputs) {
    const Targets chosen = run.plan(input.absolute_path).settings.targets;
    for (const auto& target : chosen) check_rule_ids(*target->profile, run.catalogue);
    if (chosen.empty()) built_in_targets();  // So that forked workers find them parsed.
  }
  auto outcomes = matrix_job.run_on(found.inputs, run, as_json);

  std::vector<std::string> parts;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (std::optional<ShownMatrix>& matrix = outcomes[i].result) {
      code = std::max(code, report_size_failure(found.inputs[i], matrix->shown));
      if (matrix->fails_on_a_named_target) code = std::max(code, ExitCode::findings);
      parts.push_back(std::move(matrix->shown.text));
    } else {
      code = std::max(code, report_unchecked(found.inputs[i], outcomes[i].failure, run));
    }
  }
  print(as_json ? views::matrices_json(parts) : separated(parts, "\n"));
  return code;
}

}  // namespace

const JobKind& matrix_kind = matrix_job;

ExitCode run_targets(CommandLine& line) {
  static constexpr auto formats = std::to_array<std::string_view>({"text", "json"});
  std::size_t format = 0;
  ModelArguments arguments;
  line.format(formats, format);
  add_target_option(line, arguments);
  add_plugin_options(line, arguments);
  add_size_options(line, arguments);
  add_model_options(line, arguments);
  add_jobs_option(line, arguments);
  arguments.sources.paths = line.parse();
  const bool as_json = format != 0;
  if (!arguments.sources.paths.empty()) return print_matrices(arguments, as_json);

  Targets listed;
  for (const std::string& name : arguments.options.targets) listed.push_back(find_target(name, "."));
  if (listed.empty()) listed = built_in_targets();
  print(as_json ? views::target_list_json(listed) : views::target_list_text(listed));
  return ExitCode::clean;
}

}  // namespace onnxlint::cli
