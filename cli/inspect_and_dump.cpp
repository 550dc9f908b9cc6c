#include <array>

#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/one_model.h"
#include "linter/platform/path.h"
#include "linter/sizes/size_wording.h"
#include "linter/text/phrases.h"
#include "reporters/views/cyclonedx.h"
#include "reporters/views/views.h"

namespace onnxlint::cli {
namespace {

struct ViewRequest {
  bool is_dump = false;
  std::size_t format = 0;
  bool with_cost = false;
  bool with_ranges = false;
};

// These are in the order of the formats. The bill of materials, which needs the files too, comes last.
constexpr std::array inspect_views{views::inspect_text, views::inspect_json};
constexpr std::array dump_views{views::dump_text, views::dump_json, views::dump_listing, views::dump_onnxtxt};

std::string write_view(const Subject& subject, const ViewRequest& view) {
  if (!view.is_dump) return inspect_views.at(view.format)(subject.model);
  Analyses analyses(subject.model);
  const Ranges* ranges = view.with_ranges ? &ranges_of_subject(subject, analyses) : nullptr;
  return dump_views.at(view.format)(subject.model, {view.with_cost, ranges});
}

// A bill that lacks a hash is still printed, but it does not pass.
Shown write_bill(const Subject& subject) {
  const Input& input = subject.input;
  const auto file = input.spool.is_open() ? ByteSource::duplicate(input.spool.get()) : ByteSource::open(input.path);
  auto [json, gaps] = views::cyclonedx_of(subject.model, *file, fs::path(input.path).filename().string());
  return {std::move(json), gaps.empty() ? "" : "has data that could not be hashed: " + listed(gaps)};
}

constexpr ModelJob<ViewRequest, Shown> view_job("view", [](const Subject& subject, const ViewRequest& view) {
  if (!view.is_dump && view.format == inspect_views.size()) return write_bill(subject);
  return Shown{write_view(subject, view), failure_at_given_sizes(subject.model)};
});

ExitCode run_view(CommandLine& line, ViewRequest view) {
  static constexpr auto inspect_formats = std::to_array<std::string_view>({"text", "json", "cyclonedx"});
  static constexpr auto dump_formats = std::to_array<std::string_view>({"text", "json", "listing", "onnxtxt"});
  line.format(view.is_dump ? std::span<const std::string_view>(dump_formats) : inspect_formats, view.format);
  ModelArguments arguments;
  if (view.is_dump) {
    line.flag("--cost", "Show each node's multiply-accumulates and FLOPs", view.with_cost);
    line.flag("--ranges", "Show what each value can hold; this reads the weights", view.with_ranges);
    add_measured_option(line, arguments);
  }
  add_plugin_options(line, arguments);
  add_size_options(line, arguments);
  add_model_options(line, arguments);
  return print_about_one_model(line, arguments, [&](std::span<const Input> inputs, const RunSetup& run) {
    if (view.is_dump && dump_formats.at(view.format) == "onnxtxt" &&
        (view.with_cost || view.with_ranges || run.measured || !run.sizes.empty())) {
      line.fail("`--format onnxtxt` prints the model as it is, without cost, ranges or given sizes");
    }
    view.with_ranges = view.with_ranges || run.measured;
    return std::move(view_job.run_on(inputs, run, view).front());
  });
}

}  // namespace

const JobKind& view_kind = view_job;

ExitCode run_inspect(CommandLine& line) { return run_view(line, {}); }
ExitCode run_dump(CommandLine& line) { return run_view(line, {.is_dump = true}); }

}  // namespace onnxlint::cli
