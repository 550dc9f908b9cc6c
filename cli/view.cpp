#include <array>

#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/one_model.h"
#include "reporters/views/views.h"

namespace onnxlint::cli {
namespace {

// Each command's are in the order of its formats.
constexpr std::array all_views{views::inspect_text, views::inspect_json, views::dump_text, views::dump_json,
                               views::dump_listing};
constexpr std::size_t first_dump = 2;

constexpr ModelJob<std::size_t, std::string> view_job("view", [](const Subject& subject, const std::size_t& view) {
  return all_views.at(view)(subject.model);
});

constexpr ModelJob<std::size_t, std::string> range_dump_job("ranges", [](const Subject& subject,
                                                                         const std::size_t& format) {
  Analyses analyses(subject.model);
  const Ranges& ranges = ranges_of_subject(subject, analyses);
  return (format == 0 ? views::dump_text_with : views::dump_json_with)(subject.model, &ranges);
});

ExitCode run_view(CommandLine& line, std::size_t first_view, std::size_t end_of_views) {
  static constexpr auto formats = std::to_array<std::string_view>({"text", "json", "listing"});
  std::size_t format = 0;
  line.format(std::span(formats).first(end_of_views - first_view), format);
  ModelArguments arguments;
  bool shows_ranges = false;
  if (first_view == first_dump) {
    line.flag("--ranges", "Show what each value can hold; this reads the weights", shows_ranges);
    add_measured_option(line, arguments);
  }
  add_plugin_options(line, arguments);
  add_size_options(line, arguments);
  add_model_options(line, arguments);
  return print_about_one_model(line, arguments, [&](std::span<const Input> inputs, const RunSetup& run) {
    if (!shows_ranges && !run.measured) return std::move(view_job.run_on(inputs, run, first_view + format).front());
    if (formats.at(format) == "listing") line.fail("the `listing` format shows no ranges");
    return std::move(range_dump_job.run_on(inputs, run, format).front());
  });
}

}  // namespace

const JobKind& view_kind = view_job;
const JobKind& range_dump_kind = range_dump_job;

ExitCode run_inspect(CommandLine& line) { return run_view(line, 0, first_dump); }
ExitCode run_dump(CommandLine& line) { return run_view(line, first_dump, all_views.size()); }

}  // namespace onnxlint::cli
