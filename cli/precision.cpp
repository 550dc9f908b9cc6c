#include "reporters/precision.h"

#include <array>

#include "cli/jobs.h"
#include "cli/one_model.h"

namespace onnxlint::cli {
namespace {

constexpr ModelJob<std::size_t, Shown> precision_job("precision", [](const Subject& subject,
                                                                     const std::size_t& format) {
  Analyses analyses(subject.model);
  ranges_of_subject(subject, analyses);
  const PrecisionPlan plan = plan_precision(analyses);
  return Shown{format == 0 ? reporters::precision_text(plan) : reporters::precision_json(plan)};
});

}  // namespace

const JobKind& precision_kind = precision_job;

ExitCode run_precision(CommandLine& line) {
  static constexpr auto formats = std::to_array<std::string_view>({"text", "json"});
  std::size_t format = 0;
  line.format(formats, format);
  ModelArguments arguments;
  add_measured_option(line, arguments);
  line.flag("--skip-weights", "Do without the statistics of the weights", arguments.options.skip_weights);
  add_plugin_options(line, arguments);
  add_model_options(line, arguments);
  return print_about_one_model(line, arguments, [&](std::span<const Input> inputs, const RunSetup& run) {
    return std::move(precision_job.run_on(inputs, run, format).front());
  });
}

}  // namespace onnxlint::cli
