#include "linter/run/fix_files.h"
#include "linter/engine/range_premises.h"

#include <fmt/format.h>

#include "linter/fix/compact_copy.h"
#include "linter/platform/path.h"
#include "linter/run/acceptance.h"
#include "linter/run/unchecked.h"
#include "linter/structure/data_files.h"
#include "linter/text/spelling.h"

namespace onnxlint {
namespace {

// The files that a fix is worked out from.
auto originals_of(const Subject& subject, const FileVersion& before_loading) {
  std::vector<std::pair<std::string, FileVersion>> versions;
  if (!subject.input.spool.is_open()) versions.emplace_back(subject.input.path, before_loading);
  Analyses analyses(subject.model);
  for (const DataFile& data : analyses.get<DataFiles>().all()) {
    versions.emplace_back(data.file.path, FileVersion::of(data.file.path));
  }
  return versions;
}

// Caches such as Hugging Face's and DVC's link to content that others share.
std::optional<std::string> why_not_in_place(const Input& input, const std::string& workspace) {
  if (input.spool.is_open()) return "it comes from a stream; name a file with `--fix-output`";
  std::error_code error;
  const fs::path real = fs::canonical(input.path, error);
  const fs::path way = real.lexically_relative(workspace);
  const bool is_outside = way.empty() || *way.begin() == "..";  // There is no way to another drive.
  const bool leads_away = is_outside && real != fs::absolute(input.path).lexically_normal();
  if (error || (!leads_away && !fs::is_symlink(input.path, error))) return std::nullopt;
  return fmt::format(
      "it is reached through a symbolic link, and others may share `{}`; write a copy with "
      "`--fix-output`, or name that file",
      real.string());
}

constexpr std::string_view not_onnx_syntax =
    "only a model in ONNX's own text syntax can be fixed as text; write a binary copy with `--fix-output`";

FixOutcome failed(const Input& input, std::string_view why) {
  return {.failure = fmt::format("`{}` is left as it was: {}", input.path, why)};
}

}  // namespace

std::optional<std::string> onnx_syntax_of(const Subject& subject) {
  if (subject.model.text_places.empty()) return std::nullopt;
  const Input& input = subject.input;
  const auto bytes = input.spool.is_open() ? ByteSource::duplicate(input.spool.get()) : ByteSource::open(input.path);
  return std::string(bytes->read(0, bytes->size()));
}

FixOutcome fix_model(const Subject& subject, const FixRequest& request, Preview preview) try {
  subject.model.progress->stopwatch.switch_to(Timing::Kind::step, "fixing");
  const auto& [model, input, run] = subject;
  const FilePlan plan = run.plan(input.absolute_path);
  Analyses analyses(model);
  require_fit_measurements(analyses, plan.settings);
  const bool is_in_place = !request.output && !preview;
  std::optional<std::string> obstacle = is_in_place ? why_not_in_place(input, plan.settings.workspace) : std::nullopt;
  std::optional<std::string> text;
  if (!request.output || has_extension(*request.output, ".onnxtxt")) {
    text = onnx_syntax_of(subject);
    if (!text && (model.is_text || request.output)) obstacle = not_onnx_syntax;
  }
  const auto require_unchanged = [originals = originals_of(subject, request.version)] {
    for (const auto& [path, version] : originals) {
      if (FileVersion::of(path) != version) throw FileChanged(path);
    }
  };
  const fs::path written = fs::absolute(request.output.value_or(input.path));
  Draft draft(model, preview ? fs::temp_directory_path() : written.parent_path(), obstacle, std::move(text));
  std::optional<FindingName> only = request.only;
  Passes passes(plan, run.catalogue, request.with_unsafe, [&](std::vector<Finding>& findings) {
    // In the order of a report, so that the baseline spends no entry on a finding that is allowed.
    UsedAllows used;
    drop_allowed(findings, plan, used);
    drop_recognised(request.recorded, findings);
    if (!request.only) return;
    std::erase_if(findings, [&](const Finding& finding) { return FindingName::of(finding) != only; });
    only.reset();
  });
  FixOutcome outcome{.applied = passes.run(draft)};
  if (request.output) {
    write_compact_copy(draft, passes, *request.output, require_unchanged);
  } else if (draft.file() && preview) {
    outcome.preview = preview(draft);
  } else if (draft.file()) {
    draft.file()->take_permissions_of(input.path);
    draft.file()->sync();
    require_unchanged();
    draft.file()->publish(input.path, request.version);
  }
  return outcome;
} catch (const FixRefused& refused) {
  return failed(subject.input, refused.what());
} catch (const FileChanged& changed) {
  return {.failure = fmt::format("`{}` was not fixed: {}", subject.input.path, changed.what())};
} catch (const IoError& error) {
  return failed(subject.input, fmt::format("cannot write the fixed model: {}", error.what()));
}

const FixJob fix_job("fix", [](const Subject& subject, const FixRequest& request) {
  return fix_model(subject, request, nullptr);
});

std::vector<FixOutcome> fix_files(std::span<const Input> inputs, std::span<const FixRequest> requests,
                                  const RunSetup& run, const FixJob& job, const Watch& watch) {
  std::vector<Order> orders;
  for (const Input& input : inputs) {
    orders.push_back(FixJob::order(input, requests[orders.size()], run.plan(input.absolute_path).limits));
  }
  std::vector<FixOutcome> outcomes;
  for (FixJob::Outcome& outcome : job.run(orders, run, watch)) {
    if (outcome.stopped()) {
      const Finding finding = finding_for(outcome.failure, run);
      outcome.result = failed(inputs[outcomes.size()], fmt::format("{}; {}", finding.message, finding.help));
    }
    outcomes.push_back(std::move(outcome.result).value_or(FixOutcome{.is_readable = false}));
  }
  return outcomes;
}

}  // namespace onnxlint
