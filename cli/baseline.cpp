#include "linter/baseline/baseline.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/lint_inputs.h"
#include "cli/model_options.h"
#include "cli/overwriting.h"
#include "cli/write_file.h"
#include "linter/model/wording.h"
#include "linter/platform/path.h"
#include "linter/run/acceptance.h"
#include "linter/text/printable.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

constexpr std::string_view baseline_footer =
    R"(An existing baseline keeps its entries for the models and rules that this run
leaves out.

Example:
  onnxlint baseline . --output onnxlint-baseline.json
  onnxlint check . --baseline onnxlint-baseline.json)";

Baseline baseline_to_update(const std::string& file) {
  std::error_code error;
  if (file == "-" || fs::file_size(file, error) == 0 || error) return Baseline(file);
  try {
    return Baseline::read(file);
  } catch (const UserError& unreadable) {
    throw UserError(fmt::format("{}; it is left as it is, so delete it to start afresh", unreadable.what()));
  }
}

// A baseline made without them would fail as soon as they can be read, or else hide that they never are.
void add_unchecked(const CheckResult& result, const Catalogue& catalogue, std::vector<std::string>& failures) {
  for (const FileReport& file : result.files) {
    for (const Omission& omission : file.skipped) {
      if (file.complete && omission.check == "weights" && !omission.is_chosen) {
        failures.push_back(
            fmt::format("{}: not checked: {}; supply the data, or pass `--skip-weights`", file.path, omission.words));
      }
    }
    for (const Finding& finding : file.findings) {
      if (finding.rule == catalogue.unreadable_model->id || finding.rule == catalogue.incomplete_analysis->id) {
        failures.push_back(fmt::format("{}: {}; {}", file.path, finding.message, finding.help));
      }
    }
  }
}

}  // namespace

ExitCode run_baseline(CommandLine& line) {
  ModelArguments arguments;
  std::optional<std::string> output;
  line.footer(baseline_footer);
  line.name("-o,--output", "FILE", "The baseline (default: the configuration's)", output);
  add_rule_options(line, arguments);
  add_model_options(line, arguments);
  add_jobs_option(line, arguments);
  arguments.sources.paths = line.parse();
  if (arguments.sources.paths.empty()) line.fail("name the models to record, or a folder such as `.`");
  const Linter linter = make_linter(arguments);
  const RunSetup& run = linter.setup();
  linter.require_rules();
  if (!output) output = run.config.baseline;
  if (!output) line.fail("name the file to write with `--output`, or set `baseline` in the configuration");

  FoundInputs found = find_inputs(arguments.sources, run.config);
  RunFiles read(linter, found);
  std::erase_if(read.own_files, [](const OwnFile& file) { return file.role == baseline_role; });
  if (*output != "-") check_overwrites("the baseline", {&*output, 1}, read);
  const FileVersion version = FileVersion::of(*output);
  Baseline baseline = baseline_to_update(*output);
  Stopwatch untimed;
  CheckResult result = lint_inputs(found.inputs, run, false, untimed);
  const Coverage coverage(result, named_folders(arguments.sources, run.config), run);
  accept_findings(result);

  std::vector<std::string>& failures = found.failures;
  failures.insert(failures.begin(), linter.failures().begin(), linter.failures().end());
  failures.insert(failures.end(), result.failures.begin(), result.failures.end());
  add_unchecked(result, run.catalogue, failures);
  std::ranges::for_each(failures, print_error);
  if (!failures.empty())
    throw UserError("no baseline was written, as not all was checked; mend that, or `exclude` the files");

  const auto [entries, added, dropped] = baseline.updated(result, run.catalogue, coverage);
  if (*output == "-") {
    print(format_baseline(entries));
  } else {
    replace_file(*output, format_baseline(entries), version);
    print(fmt::format("Linted {} and wrote {} to {} ({} new, {} dropped).\n", count_of(found.inputs.size(), "file"),
                      count_of(entries.size(), "finding"), printable(baseline.file()), added, dropped));
  }
  return ExitCode::clean;
}

}  // namespace onnxlint::cli
