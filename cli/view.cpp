#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/commands.h"
#include "cli/model_options.h"
#include "cli/report_unchecked.h"
#include "linter/text/user_error.h"
#include "reporters/views/views.h"

namespace onnxlint::cli {
namespace {

using View = std::string (*)(const Model&);

ExitCode show(const ModelArguments& arguments, View view) {
  const std::string& path = arguments.sources.paths.front();
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw UserError(fmt::format("{} is a folder; name one model", path));
  }
  const Setup setup = set_up(arguments);
  std::ranges::for_each(setup.failures, print_error);
  const auto [inputs, failures] = find_inputs(arguments.sources, setup.config);
  if (!failures.empty()) throw UserError(failures.front());

  const ModelJob job = [&](const Model& model, std::size_t /*index*/) { return view(model); };
  const ModelOutcome outcome = std::move(run_on_models(inputs, setup.run(1).plans(inputs), job, {}).front());
  const ExitCode least = setup.failures.empty() ? ExitCode::clean : ExitCode::trouble;
  const auto* text = std::get_if<std::string>(&outcome);
  if (!text) return std::max(least, report_unchecked(inputs.front(), outcome, setup.catalogue));
  print(*text);
  return least;
}

/// `renderers` has one view for each of the first formats.
ExitCode run_view(CommandLine& line, std::span<const View> renderers) {
  static constexpr auto formats = std::to_array<std::string_view>({"text", "json", "listing"});
  std::size_t format = 0;
  line.format(std::span(formats).first(renderers.size()), format);
  ModelArguments arguments;
  add_plugin_options(line, arguments);
  add_model_options(line, arguments);
  const Words& paths = arguments.sources.paths = line.parse();
  if (paths.empty()) line.fail("name a model, or `-` for standard input");
  line.expect_none(std::span(paths).subspan(1));
  return show(arguments, renderers[format]);
}

}  // namespace

ExitCode run_inspect(CommandLine& line) { return run_view(line, std::array{views::inspect_text, views::inspect_json}); }

ExitCode run_dump(CommandLine& line) {
  return run_view(line, std::array{views::dump_text, views::dump_json, views::dump_listing});
}

}  // namespace onnxlint::cli
