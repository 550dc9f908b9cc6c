#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/fix.h"
#include "cli/lint_inputs.h"
#include "cli/model_options.h"
#include "cli/report_files.h"
#include "cli/timings.h"
#include "linter/baseline/settle_findings.h"
#include "linter/platform/path.h"
#include "linter/project/unmatched_models.h"
#include "linter/run/acceptance.h"
#include "linter/run/changed_models.h"
#include "linter/run/commit_models.h"
#include "linter/text/user_error.h"
#include "rules/registry.h"

namespace onnxlint::cli {
namespace {

constexpr std::string_view check_footer = R"(A PATH is a file, a folder to search, or - for standard input.

Examples:
  onnxlint model.onnx
  onnxlint models/ --report sarif=onnxlint.sarif
  onnxlint model.onnx --expect-inputs image,lidar --fail-on error
  onnxlint --changed-since origin/main --baseline onnxlint-baseline.json
  onnxlint explain unused-input

Exit codes:
  0  no finding at or above --fail-on
  1  findings
  2  bad usage or configuration, a path that cannot be opened, no model found,
     or an analysis that did not finish)";

struct CheckArguments {
  ModelArguments models;
  ReportArguments reports;
  std::optional<std::string> baseline;
  bool no_baseline = false;
  std::optional<std::string> changed_since;
  bool pre_commit = false;
  bool timings = false;
};

CheckArguments parse_check(CommandLine& line, FixStage& fixes) {
  CheckArguments check;
  line.footer(check_footer);
  line.version_flag();
  add_rule_options(line, check.models);
  add_measured_option(line, check.models);
  add_size_options(line, check.models);
  line.group("Changes");
  line.name("--baseline", "FILE", "Report only the findings that are not recorded there", check.baseline);
  line.flag("--no-baseline", "Do not use the configuration's baseline", check.no_baseline);
  line.excludes("--no-baseline", "--baseline");
  line.name("--changed-since", "REV", "Lint only the models that changed since a Git revision", check.changed_since);
  line.flag("--force-exclude", "Skip even a named file if a search would skip it", check.models.sources.force_exclude);
  line.flag("--pre-commit", "PATHs are a commit's files: lint the models that they affect", check.pre_commit);
  fixes.add_options(line);
  add_report_options(line, check.reports);
  add_timings_option(line, check.timings);
  add_model_options(line, check.models);
  add_jobs_option(line, check.models);
  check.models.sources.paths = line.parse();
  if (check.changed_since && check.models.sources.paths.empty()) check.models.sources.paths = {"."};
  if (check.pre_commit) check.models.sources.force_exclude = true;
  if (check.models.sources.paths.empty() && !check.pre_commit) {
    throw UserError("name a model, a folder such as `.`, or `-` for standard input; see `onnxlint --help`");
  }
  prepare_for_reports(check.reports, check.models.options);
  return check;
}

// `check` is the default, so a mistyped command arrives here as the first path, and is the first failure.
void suggest_command(const std::string& first_path, std::vector<std::string>& failures) {
  if (std::error_code ignored; failures.empty() || fs::exists(first_path, ignored)) return;
  const std::optional<std::string_view> command = nearest_command(first_path);
  if (command) failures.front() += fmt::format("; did you mean the command `onnxlint {}`?", *command);
}

std::optional<Baseline> baseline_for(const CheckArguments& check, const Config& config) {
  const std::optional<std::string>& file = check.baseline ? check.baseline : config.baseline;
  return file && !check.no_baseline ? std::optional(Baseline::read(*file)) : std::nullopt;
}

std::optional<git::Revision> revision_for(const CheckArguments& check, const Config& config, Stopwatch& stopwatch) {
  // A hook needs it only to see whether the commit takes away the file of a `[[model]]`.
  if (!check.changed_since && (!check.pre_commit || config.models.empty())) return std::nullopt;
  stopwatch.begin_phase("asking Git");
  return git::Revision(check.changed_since ? git::find_base_commit(*check.changed_since, true)
                                           : git::find_base_of_hook());
}

// How many models are left out on purpose; absent if a run must have some.
std::optional<std::size_t> narrow(std::vector<Input>& inputs, const CheckArguments& check,
                                  const std::optional<git::Revision>& revision, const RunSetup& run) {
  if (check.changed_since) return git::keep_changed(inputs, *revision, run);
  return check.models.sources.force_exclude && inputs.empty() ? std::optional<std::size_t>(0) : std::nullopt;
}

}  // namespace

ExitCode run_check(CommandLine& line) {
  FixStage fixes;
  CheckArguments check = parse_check(line, fixes);
  Stopwatch stopwatch = start_timings(check.timings);
  stopwatch.begin_phase("configuration and plugins");
  const Linter linter = make_linter(check.models);
  const RunSetup& run = linter.setup();
  std::ranges::for_each(linter.failures(), print_error);  // They may be why a format is unknown.
  linter.require_rules();
  std::vector<ReportRequest> reports = request_reports(check.reports, linter.reporters());
  const bool with_inventories =
      std::ranges::any_of(reports, &reporters::Reporter::takes_inventory, &ReportRequest::reporter);
  stopwatch.begin_phase("finding files");
  Words& paths = check.models.sources.paths;
  FoundInputs by_git;
  if (check.pre_commit) paths = git::models_of_commit(paths, run, by_git.files_read);
  FoundInputs found = find_inputs(check.models.sources, run.config);
  std::vector<Input>& inputs = found.inputs;
  std::vector<std::string>& failures = found.failures;
  const auto check_outputs = [&](RunFiles read) {
    if (check.baseline) read.own_files.push_back({baseline_role, *check.baseline});
    check_destinations(reports, read);
    fixes.check_usage(reports, read);
  };
  check_outputs({linter, found});
  if (!paths.empty()) suggest_command(paths.front(), failures);
  std::ranges::for_each(failures, print_error);
  failures.insert(failures.begin(), linter.failures().begin(), linter.failures().end());

  stopwatch.begin_phase("baseline and accepted findings");
  std::optional<Baseline> baseline = baseline_for(check, run.config);
  const std::optional<git::Revision> revision = revision_for(check, run.config, stopwatch);
  const std::optional<std::size_t> unchanged = narrow(inputs, check, revision, run);
  if (revision) by_git.files_read.merge(revision->files_read());
  if (!by_git.files_read.empty()) check_outputs({linter, by_git});
  fixes.run(inputs, reports, run, baseline ? &*baseline : nullptr, failures, stopwatch);
  CheckResult result = lint_inputs(inputs, run, with_inventories, stopwatch);
  fixes.record_in(result);
  stopwatch.begin_phase("baseline and accepted findings");
  const RunScope scope{inputs, named_folders(check.models.sources, run.config),
                       revision ? &revision->changes() : nullptr};
  settle_findings(result, baseline ? &*baseline : nullptr, scope.searched_folders, run, rules::unused_allow::rule,
                  unmatched_models(run.config, scope, rules::unmatched_model::rule));
  std::ranges::for_each(result.failures, print_error);
  failures.insert(failures.end(), result.failures.begin(), result.failures.end());

  const reporters::Run finished{.files = result.files,
                                .rules = run.catalogue.rules,
                                .failures = failures,
                                .fold = !check.reports.unfolded,
                                .unchanged = unchanged,
                                .config = run.config.file};
  if (!report_run(reports, finished, check.reports.colour, stopwatch)) return ExitCode::trouble;
  return fixes.would_change().value_or(has_failing_finding(result)) ? ExitCode::findings : ExitCode::clean;
}

}  // namespace onnxlint::cli
