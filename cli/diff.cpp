#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/model_options.h"
#include "cli/report_files.h"
#include "linter/diff/diff_run.h"
#include "reporters/diff/diff_views.h"
#include "rules/registry.h"

namespace onnxlint::cli {
namespace {

constexpr std::string_view diff_footer =
    R"(Name an old and a new model; or, with --base, the files and folders to look in
(default: the working directory).

Examples:
  onnxlint diff old.onnx new.onnx
  onnxlint diff --base origin/main --format markdown

Exit codes:
  0  callers of the old models work with the new ones
  1  a breaking change
  2  bad usage or configuration, or a model that could not be compared)";

struct DiffArguments {
  ModelArguments models;
  ReportArguments reports;
  std::optional<std::string> base;
  bool no_merge_base = false;
};

// Reporters that show `result` instead of a run's findings, so that `--output` and `--report` work as they do there.
std::vector<reporters::Reporter> formats_of(const DiffResult& result) {
  const auto showing = [&result](auto view) {
    return
        [&result, view](const reporters::Run& run) { return view(result, {.colour = run.colour, .fold = run.fold}); };
  };
  return {{.name = "text", .render = showing(views::diff_text)},
          {.name = "json", .render = showing(views::diff_json)},
          {.name = "markdown", .render = showing(views::diff_markdown)}};
}

DiffArguments parse_diff(CommandLine& line, std::span<const reporters::Reporter> formats) {
  DiffArguments diff;
  line.footer(diff_footer);
  line.name("--base", "REV", "Compare the working tree with a Git revision", diff.base);
  line.flag("--no-merge-base", "Use REV itself, not where HEAD left it", diff.no_merge_base);
  add_config_options(line, diff.models);
  add_rule_options(line, diff.models);
  add_size_options(line, diff.models);
  add_report_options(line, diff.reports, formats);
  add_limit_options(line, diff.models);
  add_jobs_option(line, diff.models);
  Words& paths = diff.models.sources.paths = line.parse();
  if (!diff.base && diff.no_merge_base) line.fail("`--no-merge-base` needs `--base`");
  if (!diff.base && paths.size() != 2) line.fail("name an old and a new model, or a Git revision with `--base`");
  if (paths.empty()) paths = {"."};
  prepare_for_reports(diff.reports, diff.models.options, formats);
  return diff;
}

// Streams can be read only once, and so are left for the comparison.
FoundInputs models_among(Words paths, const Config& config) {
  std::erase_if(paths, [](const std::string& path) {
    std::error_code ignored;
    return path == "-" || std::filesystem::is_other(path, ignored);
  });
  return find_inputs({.paths = std::move(paths), .may_be_empty = true}, config);
}

}  // namespace

ExitCode run_diff(CommandLine& line) {
  DiffResult result;
  const std::vector<reporters::Reporter> formats = formats_of(result);
  const DiffArguments diff = parse_diff(line, formats);
  const Words& paths = diff.models.sources.paths;
  const Linter linter = make_linter(diff.models);
  const RunSetup& run = linter.setup();
  const std::vector<ReportRequest> reports = request_reports(diff.reports, formats);
  check_destinations(reports, {linter, models_among(paths, run.config)});

  if (diff.base) {
    const git::Revision revision(git::find_base_commit(*diff.base, !diff.no_merge_base));
    result = diff_with_revision(paths, revision, run, rules::breaking_change::rule);
    const FoundInputs by_git{.files_read = revision.files_read()};
    if (!by_git.files_read.empty()) check_destinations(reports, {linter, by_git});
  } else {
    result = diff_files(paths[0], paths[1], run, rules::breaking_change::rule);
  }
  result.config = run.config.file;
  result.failures.insert(result.failures.begin(), linter.failures().begin(), linter.failures().end());
  std::ranges::for_each(result.failures, print_error);

  const bool written = write_reports(reports, {.fold = !diff.reports.unfolded}, diff.reports.colour);
  if (!written || !result.failures.empty()) return ExitCode::trouble;
  return std::ranges::any_of(result.models, &ModelDiff::fails) ? ExitCode::findings : ExitCode::clean;
}

}  // namespace onnxlint::cli
