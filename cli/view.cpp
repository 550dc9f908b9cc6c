#include <array>

#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/one_model.h"
#include "cli/progress_line.h"
#include "cli/report_files.h"
#include "linter/baseline/baseline.h"
#include "linter/run/acceptance.h"
#include "linter/text/user_error.h"
#include "reporters/viewer/viewer.h"

namespace onnxlint::cli {
namespace {

constexpr std::string_view view_footer = R"(The page opens in any browser, uses no network, and holds no weights.

Examples:
  onnxlint view model.onnx -o model.html
  onnxlint view model.onnx -o model.html --target tensorrt --dim batch=8

Exit codes:
  0  the page shows the model, whatever its findings
  1  the page says why the file is no model
  2  bad usage, a file that cannot be read or written, or an analysis that did not finish)";

constexpr CheckJob graph_job("graph", check_and<viewer::describe_graph>);

struct PageArguments {
  ModelArguments models;
  ReportArguments reports;
  std::optional<std::string> baseline;
  bool no_baseline = false;
  std::size_t format = 0;
};

PageArguments parse_page_arguments(CommandLine& line) {
  static constexpr auto formats = std::to_array<std::string_view>({"html", "json"});
  PageArguments view;
  line.footer(view_footer);
  line.format(formats, view.format);
  add_output_options(line, view.reports);
  add_rule_options(line, view.models);
  line.name("--baseline", "FILE", "Show only the findings that are not recorded there", view.baseline);
  line.flag("--no-baseline", "Do not use the configuration's baseline", view.no_baseline);
  line.excludes("--no-baseline", "--baseline");
  add_measured_option(line, view.models);
  add_size_options(line, view.models);
  add_model_options(line, view.models);
  parse_one_model(line, view.models);
  if (view.format == 0 && view.reports.output == "-" && is_capable_terminal(standard_output))
    line.fail("name the page to write, as in `-o model.html`");
  view.models.options.source_roots = view.reports.source_roots;
  view.models.options.draws = true;
  return view;
}

}  // namespace

const JobKind& graph_kind = graph_job;

ExitCode run_view(CommandLine& line) {
  const PageArguments view = parse_page_arguments(line);
  const Linter linter = make_linter(view.models);
  const RunSetup& run = linter.setup();
  std::ranges::for_each(linter.failures(), print_error);
  const FoundInputs found = find_inputs(view.models.sources, run.config);
  if (!found.failures.empty()) throw UserError(found.failures.front());

  std::string description;
  const reporters::Reporter page{.name = "view", .render = [&](const reporters::Run& finished) {
                                   const std::string document = viewer::document_of(finished, description);
                                   return view.format == 0 ? viewer::page_of(document) : document;
                                 }};
  const std::array reports{ReportRequest{&page, view.reports.output}};
  RunFiles read(linter, found);
  if (view.baseline) read.own_files.push_back({baseline_role, *view.baseline});
  check_destinations(reports, read);
  std::optional<Baseline> baseline;
  if (const auto& file = view.baseline ? view.baseline : run.config.baseline; file && !view.no_baseline)
    baseline = Baseline::read(*file);

  CheckResult result = check_files(found.inputs, run, graph_job, ProgressLine(standard_error, 1).watch());
  if (!result.failures.empty()) throw UserError(result.failures.front());
  const FileReport& file = result.files.front();
  description = std::move(result.descriptions.front());
  if (description.empty()) print_error(fmt::format("{}: {}", file.path, file.findings.back().message));
  accept_findings(result);
  if (baseline) baseline->apply(result, run.catalogue);

  const reporters::Run finished{.files = result.files, .rules = run.catalogue.rules, .failures = linter.failures()};
  if (!write_reports(reports, finished, ColourChoice::never) || !file.complete || !finished.failures.empty())
    return ExitCode::trouble;
  return description.empty() ? ExitCode::findings : ExitCode::clean;
}

}  // namespace onnxlint::cli
