#include <algorithm>

#include "cli/commands.h"
#include "cli/lint_inputs.h"
#include "cli/model_options.h"
#include "cli/report_files.h"
#include "cli/timings.h"
#include "linter/run/acceptance.h"

namespace onnxlint::cli {
namespace {

constexpr std::string_view audit_footer = R"(A PATH is a file, a folder to search, or - for standard input.
No configuration, baseline or source file is read unless you name it.

Examples:
  onnxlint audit downloads/
  onnxlint audit model.onnx --report html=audit.html
  onnxlint audit ~/.cache/huggingface/hub --format json

Exit codes are those of `check`.)";

struct AuditArguments {
  ModelArguments models;
  ReportArguments reports;
  bool timings = false;
};

AuditArguments parse_audit(CommandLine& line) {
  AuditArguments audit;
  line.footer(audit_footer);
  add_rule_options(line, audit.models);
  add_report_options(line, audit.reports);
  add_timings_option(line, audit.timings);
  add_model_options(line, audit.models);
  add_jobs_option(line, audit.models);
  audit.models.sources.paths = line.parse();
  if (audit.models.sources.paths.empty()) line.fail("name a model, a folder, or `-` for standard input");
  LinterOptions& options = audit.models.options;
  options.isolated = !options.config_file;
  options.audits = true;
  prepare_for_reports(audit.reports, options);
  // In the configuration's folder, a stranger's stack traces would choose what gets read and shown.
  options.workspace = options.source_roots.empty() ? "" : options.source_roots.front();
  audit.models.sources.searches_tooling = true;
  audit.models.sources.confines_links = true;
  return audit;
}

// An audit changes nothing, so it offers nothing.
void drop_fixes(CheckResult& result) {
  for (FileReport& file : result.files) {
    for (Finding& finding : file.findings) finding.fix.reset();
  }
}

}  // namespace

ExitCode run_audit(CommandLine& line) {
  const AuditArguments audit = parse_audit(line);
  Stopwatch stopwatch = start_timings(audit.timings);
  stopwatch.begin_phase("configuration and plugins");
  const Linter linter = make_linter(audit.models);
  const RunSetup& run = linter.setup();
  linter.require_rules();
  const std::vector<ReportRequest> reports = request_reports(audit.reports, linter.reporters());
  stopwatch.begin_phase("finding files");
  FoundInputs found = find_inputs(audit.models.sources, run.config);
  check_destinations(reports, {linter, found});
  std::vector<std::string>& failures = found.failures;
  failures.insert(failures.begin(), linter.failures().begin(), linter.failures().end());
  std::ranges::for_each(failures, print_error);

  CheckResult result = lint_inputs(found.inputs, run, true, stopwatch);
  stopwatch.begin_phase("accepted findings");
  accept_findings(result);
  drop_fixes(result);
  std::ranges::for_each(result.failures, print_error);
  failures.insert(failures.end(), result.failures.begin(), result.failures.end());

  const reporters::Run finished{.files = result.files,
                                .rules = run.catalogue.rules,
                                .failures = failures,
                                .fold = !audit.reports.unfolded,
                                .is_audit = true,
                                .config = run.config.file};
  if (!report_run(reports, finished, audit.reports.colour, stopwatch)) return ExitCode::trouble;
  return has_failing_finding(result) ? ExitCode::findings : ExitCode::clean;
}

}  // namespace onnxlint::cli
