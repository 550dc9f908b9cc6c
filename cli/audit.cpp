#include <algorithm>

#include "cli/commands.h"
#include "cli/inventories.h"
#include "cli/model_options.h"
#include "cli/progress.h"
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
  unsigned jobs = 1;
  bool timings = false;
};

AuditArguments parse_audit(CommandLine& line) {
  AuditArguments audit;
  line.footer(audit_footer);
  add_rule_options(line, audit.models);
  add_report_options(line, audit.reports);
  add_timings_option(line, audit.timings);
  add_model_options(line, audit.models);
  add_jobs_option(line, audit.jobs);
  audit.models.sources.paths = line.parse();
  if (audit.models.sources.paths.empty()) line.fail("name a model, a folder, or `-` for standard input");
  audit.models.isolated = !audit.models.config_file;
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
  if (audit.timings) start_timings();
  begin_phase("configuration and plugins");
  Setup setup = set_up(audit.models);
  require_rules(setup);
  const std::vector<ReportRequest> reports = request_reports(audit.reports, setup);
  setup.flags.takes_inventory = true;
  begin_phase("finding files");
  auto [inputs, failures] = find_inputs(audit.models.sources, setup.config);
  check_destinations(reports, inputs, setup, audit.jobs);
  failures.insert(failures.begin(), setup.failures.begin(), setup.failures.end());
  std::ranges::for_each(failures, print_error);
  // That folder is the workspace, in which a stranger's stack traces would choose what gets read and shown.
  setup.config.folder = audit.reports.source_roots.empty() ? "" : audit.reports.source_roots.front();

  const RunSetup run = setup.run(audit.jobs);
  begin_phase("linting");
  CheckResult result = check_with_progress(inputs, run, inventory_job(run.flags));
  attach_inventories(result, run);
  begin_phase("accepted findings");
  accept_findings(result);
  drop_fixes(result);
  std::ranges::for_each(result.failures, print_error);
  failures.insert(failures.end(), result.failures.begin(), result.failures.end());

  const reporters::Run finished{.files = result.files,
                                .rules = setup.rules,
                                .failures = failures,
                                .fold = !audit.reports.unfolded,
                                .is_audit = true,
                                .config = setup.config.file};
  if (!report_run(reports, finished, audit.reports.colour)) return ExitCode::trouble;
  return has_failing_finding(result) ? ExitCode::findings : ExitCode::clean;
}

}  // namespace onnxlint::cli
