#include "linter/diff/versions.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"
#include "linter/platform/files.h"
#include "linter/platform/interruption.h"
#include "linter/platform/path.h"
#include "linter/run/acceptance.h"
#include "linter/run/changed_models.h"
#include "linter/run/check_files.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

using Versions = std::vector<Version>;

// `when` is empty for the working tree.
Versions examine(std::span<const Input> inputs, const RunSetup& run, std::string_view when,
                 std::vector<std::string>& failures) {
  CheckResult result = check_files(inputs, run, snapshot_job);
  accept_findings(result);
  failures.insert(failures.end(), result.failures.begin(), result.failures.end());

  Versions versions;
  for (std::size_t index = 0; index < result.files.size(); ++index) {
    const Input& input = *result.inputs[index];
    FileReport& file = result.files[index];
    const auto fail = [&](std::string_view why, std::string_view help) {
      failures.push_back(
          fmt::format("cannot compare `{}`{}: {}{}{}", input.path, when, why, help.empty() ? "" : "; ", help));
    };
    Version version{.path = input.path,
                    .stable_path = input.stable_path,
                    .absolute_path = input.absolute_path,
                    .plan = std::move(result.plans[index])};
    if (!result.descriptions[index].empty()) version.snapshot = unpack_snapshot(result.descriptions[index]);

    const auto unchecked = std::ranges::find_if(file.findings, [&](const Finding& finding) {
      return finding.rule == run.catalogue.incomplete_analysis->id ||
             (when.empty() && finding.rule == run.catalogue.unreadable_model->id);
    });
    if (unchecked != file.findings.end()) {
      fail(unchecked->message, unchecked->help);
    } else if (version.snapshot && !version.snapshot->unfetched_data.empty()) {
      fail(fmt::format("its external data {} is a Git LFS pointer", quote(version.snapshot->unfetched_data.front())),
           "run `git lfs pull`; in GitHub Actions, check out with `lfs: true`");
    } else {
      version.findings = std::move(file.findings);
      versions.push_back(std::move(version));
    }
  }
  return versions;
}

// Old versions of some models, in a temporary folder that goes with this object.
class Checkout {
 public:
  Checkout(const git::Revision& revision, const RunSetup& run, std::vector<std::string>& failures)
      : revision_(revision), run_(run), failures_(failures) {
    try {
      folder_ = make_temporary_folder();
    } catch (const IoError& error) {
      throw no_room(error.what());
    }
  }
  Checkout(const Checkout&) = delete;
  Checkout& operator=(const Checkout&) = delete;
  ~Checkout() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  Versions examine_all(std::span<const Input> wanted) {
    std::vector<Input> inputs;
    writing([&] {
      for (std::size_t index = 0; index < wanted.size(); ++index) {
        std::optional<Input> input = extract_model(wanted[index], fmt::format("{}/{}", folder_, index));
        if (input) inputs.push_back(std::move(*input));
      }
    });
    // Only a model itself knows its data files, and only a worker may load it.
    const auto locations = git::data_locations_job.run_on(inputs, run_);
    std::vector<Input> whole;
    writing([&] {
      for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (locations[index].result && !extract_data(inputs[index], *locations[index].result)) continue;
        whole.push_back(std::move(inputs[index]));
      }
    });
    return examine(whole, run_, when(), failures_);
  }

 private:
  [[nodiscard]] std::string when() const { return " at " + quote(revision_.base().revision); }

  [[nodiscard]] static UserError no_room(std::string_view cause) {
    return UserError(
        fmt::format("cannot copy old versions to `{}`: {}; set TMPDIR to another folder", temporary_folder(), cause));
  }

  // Ctrl-C must unwind, or the copies would stay behind.
  template <class Action>
  void writing(const Action& action) const {
    const DeferredInterruption deferred;
    try {
      action();
    } catch (const IoError& error) {
      throw no_room(error.what());
    } catch (const fs::filesystem_error& error) {
      throw no_room(error.code().message());
    } catch (const UserError&) {
      DeferredInterruption::check();  // The signal reaches Git too.
      throw;
    }
    DeferredInterruption::check();
  }

  void report_unfetched(const Input& input, const git::Blob& blob, std::string_view what) const {
    failures_.push_back(
        fmt::format("cannot compare `{}`{}: {}", input.path, when(), revision_.explain_unfetched(blob, what)));
  }

  std::optional<Input> extract_model(const Input& current, const std::string& data_folder) {
    const git::Blob blob = revision_.blob_of(git::tracked_path(current.absolute_path, revision_)).value();
    const std::optional<std::string> content = revision_.extract(blob, data_folder + ".onnx");
    if (!content) {
      report_unfetched(current, blob, "that version");
      return std::nullopt;
    }
    fs::create_directory(data_folder);
    return Input{.path = current.path,
                 .absolute_path = current.absolute_path,
                 .stable_path = current.stable_path,
                 .data_folder = data_folder,
                 .spool = Descriptor(*content, Access::read),
                 .wanted_sizes = current.wanted_sizes};
  }

  // A file that the revision lacks is left missing, as it was for whoever checked that revision out.
  bool extract_data(const Input& input, const std::vector<std::string>& locations) {
    const fs::path old_folder = fs::path(git::tracked_path(input.absolute_path, revision_)).parent_path();
    for (const std::string& location : locations) {
      const std::optional<git::Blob> blob = revision_.blob_of(old_folder / location);
      if (!blob) continue;
      const fs::path destination = fs::path(*input.data_folder) / location;
      fs::create_directories(destination.parent_path());
      const std::optional<std::string> content = revision_.extract(*blob, destination);
      if (!content && !run_.plan(input.absolute_path).settings.skip_weights) {
        report_unfetched(input, *blob, fmt::format("that version of its external data {}", quote(location)));
        return false;
      }
      // A link would do for reading, but it is itself something that rules report.
      if (content && *content != destination)
        fs::copy_file(*content, destination, fs::copy_options::overwrite_existing);
    }
    return true;
  }

  const git::Revision& revision_;
  const RunSetup& run_;
  std::vector<std::string>& failures_;
  std::string folder_;
};

}  // namespace

Versions current_versions(std::span<const Input> inputs, const RunSetup& run, std::vector<std::string>& failures) {
  return examine(inputs, run, "", failures);
}

Versions past_versions(std::span<const Input> inputs, const git::Revision& revision, const RunSetup& run,
                       std::vector<std::string>& failures) {
  // A few at a time, so that the disk need not hold them all.
  Versions versions;
  while (!inputs.empty()) {
    const std::size_t count = std::min<std::size_t>(inputs.size(), run.workers.count);
    std::ranges::move(Checkout(revision, run, failures).examine_all(inputs.first(count)), std::back_inserter(versions));
    inputs = inputs.subspan(count);
  }
  return versions;
}

}  // namespace onnxlint
