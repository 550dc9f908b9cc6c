#include "linter/run/fix_files.h"

#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "linter/fix/compact_copy.h"
#include "linter/progress/stopwatch.h"
#include "linter/run/acceptance.h"
#include "linter/run/model_jobs.h"
#include "linter/run/packing.h"
#include "linter/run/unchecked.h"
#include "linter/structure/data_files.h"

namespace onnxlint {

// Where `packing` looks for it.
static auto fields(FixOutcome& outcome) {  // NOLINT(misc-use-anonymous-namespace)
  auto& [applied, preview, failure, is_readable] = outcome;
  return std::tie(applied, preview, failure, is_readable);
}

namespace {

namespace fs = std::filesystem;

// The files that a fix is worked out from.
class Originals {
 public:
  Originals(const Model& model, const Input& input, const FileVersion& before_loading) {
    if (!input.spool.is_open()) versions_.emplace_back(input.path, before_loading);
    Analyses analyses(model);
    for (const DataFile& data : analyses.get<DataFiles>().all()) {
      versions_.emplace_back(data.file.path, FileVersion::of(data.file.path));
    }
  }

  void require_unchanged() const {
    for (const auto& [path, version] : versions_) {
      if (FileVersion::of(path) != version) throw FileChanged(path);
    }
  }

 private:
  std::vector<std::pair<std::string, FileVersion>> versions_;
};

// Caches such as Hugging Face's and DVC's link to content that others share.
std::optional<std::string> why_not_in_place(const Input& input, const std::string& workspace) {
  if (input.spool.is_open()) return "it comes from a stream; name a file with `--fix-output`";
  std::error_code error;
  const fs::path real = fs::canonical(input.path, error);
  const bool is_outside = *real.lexically_relative(workspace).begin() == "..";
  const bool leads_away = is_outside && real != fs::absolute(input.path).lexically_normal();
  if (error || (!leads_away && !fs::is_symlink(input.path, error))) return std::nullopt;
  return fmt::format(
      "it is reached through a symbolic link, and others may share `{}`; write a copy with "
      "`--fix-output`, or name that file",
      real.string());
}

std::string absolute_folder_of(const std::string& path) { return fs::absolute(path).parent_path(); }

FixOutcome fix_model(const Model& model, const Input& input, const FileVersion& version, const FilePlan& plan,
                     const Catalogue& catalogue, const FixOptions& options) {
  const bool is_in_place = !options.output && !options.preview;
  const std::optional<std::string> obstacle =
      is_in_place ? why_not_in_place(input, plan.settings.workspace) : std::nullopt;
  const Originals originals(model, input, version);
  Draft draft(
      model,
      options.preview ? fs::temp_directory_path().string() : absolute_folder_of(options.output.value_or(input.path)),
      obstacle);
  Passes passes(plan, catalogue, options.with_unsafe, [&](std::vector<Finding>& findings) {
    // In the order of a report, so that the baseline spends no entry on a finding that is allowed.
    UsedAllows used;
    drop_allowed(findings, plan, used);
    if (options.drop_accepted) options.drop_accepted(input, findings);
  });
  FixOutcome outcome{.applied = passes.run(draft)};
  if (options.output) {
    write_compact_copy(draft, passes, *options.output, [&] { originals.require_unchanged(); });
  } else if (draft.file() && options.preview) {
    outcome.preview = options.preview(model, draft.model());
  } else if (draft.file()) {
    draft.file()->take_permissions_of(input.path);
    draft.file()->sync();
    originals.require_unchanged();
    draft.file()->publish(input.path, version);
  }
  return outcome;
}

FixOutcome failed(const Input& input, std::string_view why) {
  return {.failure = fmt::format("`{}` is left as it was: {}", input.path, why)};
}

}  // namespace

std::vector<FixOutcome> fix_files(std::span<const Input> inputs, const RunSetup& run, const FixOptions& options) {
  const std::vector<FilePlan> plans = run.plans(inputs);
  std::vector<FileVersion> versions;
  for (const Input& input : inputs) versions.push_back(FileVersion::of(input.path));
  const ModelJob job = [&](const Model& model, std::size_t index) {
    stopwatch.switch_to(Timing::Kind::step, "fixing");
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
    try {
      return packing::pack(fix_model(model, inputs[index], versions[index], plans[index], run.catalogue, options));
    } catch (const FixRefused& refused) {
      return packing::pack(failed(inputs[index], refused.what()));
    } catch (const FileChanged& changed) {
      return packing::pack(
          FixOutcome{.failure = fmt::format("`{}` was not fixed: {}", inputs[index].path, changed.what())});
    } catch (const IoError& error) {
      return packing::pack(failed(inputs[index], fmt::format("cannot write the fixed model: {}", error.what())));
    }
  };

  std::vector<FixOutcome> outcomes;
  for (const ModelOutcome& outcome : run_on_models(inputs, plans, job, run.pool)) {
    if (const auto* const bytes = std::get_if<std::string>(&outcome)) {
      outcomes.push_back(packing::unpack<FixOutcome>(*bytes));
    } else if (std::holds_alternative<Stopped>(outcome)) {
      const Finding finding = finding_for(outcome, run.catalogue);
      outcomes.push_back(failed(inputs[outcomes.size()], fmt::format("{}; {}", finding.message, finding.help)));
    } else {
      outcomes.push_back({.is_readable = false});
    }
  }
  return outcomes;
}

}  // namespace onnxlint
