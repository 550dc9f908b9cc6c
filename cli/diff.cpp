#include <algorithm>
#include <utility>

#include "cli/commands.h"
#include "cli/model_options.h"
#include "cli/report_files.h"
#include "linter/baseline/baseline.h"
#include "linter/diff/diff_run.h"
#include "linter/platform/path.h"
#include "reporters/diff/diff_views.h"
#include "rules/registry.h"

namespace onnxlint::cli {
namespace {

constexpr std::string_view diff_footer =
    R"(Name an old and a new model; or, with --base, the files and folders to look in
(default: the working directory).

Examples:
  onnxlint diff old.onnx new.onnx
  onnxlint diff --base origin/main --check --format markdown
  onnxlint diff old.onnx new.onnx --shape image=1,3,500,375

Exit codes:
  0  callers of the old models work with the new ones
  1  a breaking change or, with --check, a new finding
  2  bad usage or configuration, or a model that could not be compared)";

struct DiffArguments {
  ModelArguments models;
  ReportArguments reports;
  std::optional<std::string> base;
  bool no_merge_base = false;
  bool checks = false;
  std::optional<std::string> baseline;
  bool no_baseline = false;
};

// Reporters that show `result` instead of a run's findings, so that `--output` and `--report` work as they do there.
std::vector<reporters::Reporter> formats_of(const DiffResult& result) {
  const auto showing = [&result](auto view) {
    return
        [&result, view](const reporters::Run& run) { return view(result, {.colour = run.colour, .fold = run.fold}); };
  };
  return {{.name = "text", .render = showing(views::diff_text)},
          {.name = "json", .render = showing(views::diff_json)},
          {.name = "markdown", .render = showing(views::diff_markdown)},
          {.name = "github", .render = showing(views::diff_github)}};
}

DiffArguments parse_diff(CommandLine& line, std::span<const reporters::Reporter> formats) {
  DiffArguments diff;
  line.footer(diff_footer);
  line.name("--base", "REV", "Compare the working tree with a Git revision", diff.base);
  line.flag("--no-merge-base", "Use REV itself, not where HEAD left it", diff.no_merge_base);
  line.flag("--check", "Fail on new findings too, and show them in full", diff.checks);
  line.name("--baseline", "FILE", "With --check: accept the findings that are recorded there", diff.baseline);
  line.flag("--no-baseline", "With --check: do not use the configuration's baseline", diff.no_baseline);
  line.excludes("--no-baseline", "--baseline");
  add_config_options(line, diff.models);
  add_rule_options(line, diff.models);
  add_size_options(line, diff.models);
  add_report_options(line, diff.reports, formats);
  add_limit_options(line, diff.models);
  add_jobs_option(line, diff.models);
  Words& paths = diff.models.sources.paths = line.parse();
  if (!diff.base && diff.no_merge_base) line.fail("`--no-merge-base` needs `--base`");
  if (!diff.checks && diff.baseline) line.fail("`--baseline` needs `--check`");
  if (!diff.base && paths.size() != 2) line.fail("name an old and a new model, or a Git revision with `--base`");
  if (paths.empty()) paths = {"."};
  prepare_for_reports(diff.reports, diff.models.options, formats);
  return diff;
}

// Streams can be read only once, and so are left for the comparison.
FoundInputs models_among(Words paths, const Config& config) {
  std::erase_if(paths, [](const std::string& path) {
    std::error_code ignored;
    return path == "-" || fs::is_other(path, ignored);
  });
  return find_inputs({.paths = std::move(paths), .may_be_empty = true}, config);
}

}  // namespace

ExitCode run_diff(CommandLine& line) {
  DiffResult result;
  const std::vector<reporters::Reporter> formats = formats_of(result);
  DiffArguments diff = parse_diff(line, formats);
  DiffRequest request{.breaking = rules::breaking_change::rule,
                      .sizes = std::exchange(diff.models.options.sizes, {}),
                      .new_findings_fail = diff.checks};
  const Words& paths = diff.models.sources.paths;
  const Linter linter = make_linter(diff.models);
  const RunSetup& run = linter.setup();
  const std::vector<ReportRequest> reports = request_reports(diff.reports, formats);
  const FoundInputs models = models_among(paths, run.config);
  RunFiles read{linter, models};
  if (diff.baseline) read.own_files.push_back({baseline_role, *diff.baseline});
  check_destinations(reports, read);

  if (diff.checks) linter.require_rules();
  if (const auto& file = diff.baseline ? diff.baseline : run.config.baseline;
      file && diff.checks && !diff.no_baseline) {
    request.baseline = [&run, baseline = Baseline::read(*file)](const std::string& path) {
      return baseline.recorded_for({.absolute_path = path}, run.catalogue).findings;
    };
  }

  if (diff.base) {
    const git::Revision revision(git::find_base_commit(*diff.base, !diff.no_merge_base));
    result = diff_with_revision(paths, revision, run, request);
    const FoundInputs by_git{.files_read = revision.files_read()};
    if (!by_git.files_read.empty()) check_destinations(reports, {linter, by_git});
  } else {
    result = diff_files(paths[0], paths[1], run, request);
  }
  result.config = run.config.file;
  result.failures.insert(result.failures.begin(), linter.failures().begin(), linter.failures().end());
  std::ranges::for_each(result.failures, print_error);

  const bool written = write_reports(reports, {.fold = !diff.reports.unfolded}, diff.reports.colour);
  if (!written || !result.failures.empty()) return ExitCode::trouble;
  return std::ranges::any_of(result.models, &ModelDiff::fails) ? ExitCode::findings : ExitCode::clean;
}

}  // namespace onnxlint::cli
