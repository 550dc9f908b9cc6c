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

struct ViewRequest {
  bool is_dump = false;
  std::size_t format = 0;
  views::DumpStyle style;
};

// These are in the order of the formats.
constexpr std::array inspect_views{views::inspect_text, views::inspect_json};
constexpr std::array dump_views{views::dump_text, views::dump_json, views::dump_listing};

constexpr ModelJob<ViewRequest, std::string> view_job("view", [](const Subject& subject, const ViewRequest& view) {
  return view.is_dump ? dump_views.at(view.format)(subject.model, view.style)
                      : inspect_views.at(view.format)(subject.model);
});

ExitCode run_view(CommandLine& line, ViewRequest view) {
  static constexpr auto formats = std::to_array<std::string_view>({"text", "json", "listing"});
  line.format(std::span(formats).first(view.is_dump ? dump_views.size() : inspect_views.size()), view.format);
  if (view.is_dump) line.flag("--cost", "Show each node's multiply-accumulates and FLOPs", view.style.with_cost);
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

  const auto [text, failure] = std::move(view_job.run_on(found.inputs, run, view).front());
  const ExitCode least = linter.failures().empty() ? ExitCode::clean : ExitCode::trouble;
  if (!text) return std::max(least, report_unchecked(found.inputs.front(), failure, run));
  print(*text);
  return least;
}

}  // namespace

const JobKind& view_kind = view_job;

ExitCode run_inspect(CommandLine& line) { return run_view(line, {}); }
ExitCode run_dump(CommandLine& line) { return run_view(line, {.is_dump = true}); }

}  // namespace onnxlint::cli
