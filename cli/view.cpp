#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/model_options.h"
#include "linter/text/user_error.h"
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

ExitCode run_view(CommandLine& line, std::size_t first_view, std::size_t end_of_views) {
  static constexpr auto formats = std::to_array<std::string_view>({"text", "json", "listing"});
  std::size_t format = 0;
  line.format(std::span(formats).first(end_of_views - first_view), format);
  ModelArguments arguments;
  add_plugin_options(line, arguments);
  add_size_options(line, arguments);
  add_model_options(line, arguments);
  const Words& paths = arguments.sources.paths = line.parse();
  if (paths.empty()) line.fail("name a model, or `-` for standard input");
  line.expect_none(std::span(paths).subspan(1));
  const std::string& path = paths.front();
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw UserError(fmt::format("{} is a folder; name one model", path));
  }
  const Linter linter = make_linter(arguments);
  const RunSetup& run = linter.setup();
  std::ranges::for_each(linter.failures(), print_error);
  const FoundInputs found = find_inputs(arguments.sources, run.config);
  if (!found.failures.empty()) throw UserError(found.failures.front());

  const auto [text, failure] = std::move(view_job.run_on(found.inputs, run, first_view + format).front());
  const ExitCode least = linter.failures().empty() ? ExitCode::clean : ExitCode::trouble;
  if (!text) return std::max(least, report_unchecked(found.inputs.front(), failure, run));
  print(*text);
  return least;
}

}  // namespace

const JobKind& view_kind = view_job;

ExitCode run_inspect(CommandLine& line) { return run_view(line, 0, first_dump); }
ExitCode run_dump(CommandLine& line) { return run_view(line, first_dump, all_views.size()); }

}  // namespace onnxlint::cli
