#include "cli/one_model.h"

#include "cli/jobs.h"
#include "linter/engine/range_premises.h"
#include "linter/platform/path.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {

void parse_one_model(CommandLine& line, ModelArguments& arguments) {
  const Words& paths = arguments.sources.paths = line.parse();
  if (paths.empty()) line.fail("name a model, or `-` for standard input");
  line.expect_none(std::span(paths).subspan(1));
  const std::string& path = paths.front();
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    throw UserError(fmt::format("{} is a folder; name one model", path));
  }
}

ExitCode print_about_one_model(CommandLine& line, ModelArguments& arguments, const TextJob& job) {
  parse_one_model(line, arguments);
  const Linter linter = make_linter(arguments);
  const RunSetup& run = linter.setup();
  std::ranges::for_each(linter.failures(), print_error);
  const FoundInputs found = find_inputs(arguments.sources, run.config);
  if (!found.failures.empty()) throw UserError(found.failures.front());

  const auto [shown, failure] = job(found.inputs, run);
  const ExitCode least = linter.failures().empty() ? ExitCode::clean : ExitCode::trouble;
  if (!shown) return std::max(least, report_unchecked(found.inputs.front(), failure, run));
  print(shown->text);
  return std::max(least, report_size_failure(found.inputs.front(), *shown));
}

const Ranges& ranges_of_subject(const Subject& subject, Analyses& analyses) {
  const Settings settings = subject.run.plan(subject.input.absolute_path).settings;
  require_fit_contract(subject.model, settings.contract);
  require_fit_measurements(analyses, settings);
  return ranges_under(settings, analyses);
}

}  // namespace onnxlint::cli
