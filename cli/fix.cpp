#include "cli/fix.h"

#include <fmt/format.h>

#include "cli/jobs.h"
#include "linter/platform/path.h"
#include "linter/run/fix_files.h"
#include "linter/text/encoding.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"
#include "reporters/views/line_diff.h"
#include "reporters/views/model_diff.h"
#include "reporters/views/shown.h"

namespace onnxlint::cli {
namespace {

std::string shown_lines(std::string_view saved) {
  const std::string text = decode_text(saved);
  return separated(lines_of(text), "\n", views::shown) + '\n';
}

std::string show_changes(const Draft& draft) {
  if (!draft.original_text()) return views::model_diff(draft.original(), draft.model());
  return views::unified_diff(shown_lines(*draft.original_text()), shown_lines(draft.text()));
}

constexpr FixJob preview_job("preview", [](const Subject& subject, const FixRequest& request) {
  return fix_model(subject, request, show_changes);
});

void print_preview(const Input& input, const FixOutcome& outcome) {
  const std::string path = printable(input.path);
  std::string text;
  for (const auto& [rule, fix] : outcome.applied) {
    text += fmt::format("# {}[{}]: {}: {}\n", fix.is_safe ? "fix" : "unsafe fix", rule, path, fix.title);
  }
  if (!outcome.preview.empty()) text += fmt::format("--- {0}\n+++ {0} (fixed)\n{1}", path, outcome.preview);
  print(text);
}

// It keeps the original's path for the configuration, whose contract and accepted findings hold for the copy too.
void stand_for_copy(Input& input, const std::string& copy) {
  input.path = copy;
  input.data_folder = fs::path(copy).parent_path();
  input.spool = {};
}

}  // namespace

const JobKind& preview_kind = preview_job;

void FixStage::add_options(CommandLine& line) {
  line.group("Fixes");
  line.flag("--fix", "Mend each model in place, keeping its interface and its results", in_place_);
  line.name("--fix-output", "FILE", "Write one mended, compacted copy, and leave the model alone", output_);
  line.flag("--diff", "Show what would be mended, and write no model", shows_diff_);
  line.flag("--unsafe-fixes", "Also apply the fixes that change the interface or the results", with_unsafe_);
  line.excludes("--diff", "--fix-output");
}

void FixStage::check_usage(std::span<const ReportRequest> reports, const RunFiles& read) const {
  if (!output_) return;
  std::error_code ignored;
  const fs::file_status status = fs::status(*output_, ignored);
  if (*output_ == "-" || (fs::exists(status) && !fs::is_regular_file(status))) {
    throw UserError(fmt::format("--fix-output needs the name of a file, not `{}`", *output_));
  }
  // `onnx.load` tells the form by these.
  for (const std::string_view text :
       {".onnxtxt", ".onnxtext", ".txtpb", ".textproto", ".prototxt", ".pbtxt", ".json", ".onnxjson"}) {
    const bool stays_text = text == ".onnxtxt" && read.inputs.size() == 1 && has_extension(read.inputs[0].path, text);
    if (has_extension(*output_, text) && !stays_text)
      throw UserError(fmt::format("--fix-output writes a binary model, not `{}` text", text));
  }
  if (read.inputs.size() == 1 && fs::equivalent(read.inputs.front().path, *output_, ignored)) {
    throw UserError(fmt::format("--fix-output would replace the model `{}`; use `--fix` for that", *output_));
  }
  spare_files_of_run("--fix-output", *output_, read);
  const std::string copy = fs::weakly_canonical(fs::absolute(*output_), ignored);
  for (const ReportRequest& report : reports) {
    const std::string file = fs::weakly_canonical(fs::absolute(report.file), ignored);
    if (file == copy) throw UserError(fmt::format("a report would overwrite the model `{}`", *output_));
    if (file.starts_with(copy + '.') && file.ends_with(".data")) {
      throw UserError(fmt::format("a report would overwrite `{}`, where the copy's weights may go", report.file));
    }
  }
}

void FixStage::run(std::vector<Input>& inputs, std::vector<ReportRequest>& reports, const RunSetup& setup,
                   const Baseline* baseline, std::vector<std::string>& failures, Stopwatch& stopwatch) {
  if (!in_place_ && !output_ && !shows_diff_) {
    if (with_unsafe_) throw UserError("--unsafe-fixes needs `--fix`, `--fix-output` or `--diff`");
    return;
  }
  stopwatch.begin_phase("fixing");
  if (output_ && inputs.size() > 1) {
    throw UserError(fmt::format("--fix-output takes one model, not {}", inputs.size()));
  }
  std::vector<FixRequest> requests;
  for (const Input& input : inputs) {
    requests.push_back({with_unsafe_, output_, FileVersion::of(input.path)});
    if (baseline) requests.back().recorded = baseline->recorded_for(input, setup.catalogue).findings;
  }
  if (shows_diff_) {
    would_change_ = false;
    std::erase_if(reports, [](const ReportRequest& report) { return report.file == "-"; });
  }
  std::vector<FixOutcome> outcomes =
      fix_files(inputs, requests, setup, shows_diff_ ? preview_job : fix_job, {.stopwatch = &stopwatch});
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    Input& input = inputs[index];
    FixOutcome& outcome = outcomes[index];
    if (!outcome.is_readable && (shows_diff_ || output_)) {
      outcome.failure = fmt::format("`{}` cannot be read as a model, so there is nothing to fix", input.path);
    }
    if (!outcome.failure.empty()) {
      print_error(failures.emplace_back(std::move(outcome.failure)));
    } else if (shows_diff_) {
      print_preview(input, outcome);
      if (!outcome.applied.empty()) would_change_ = true;
    } else {
      if (output_) stand_for_copy(input, *output_);
      input.was_fixed = output_ || !outcome.applied.empty();
      applied_[&input] = std::move(outcome.applied);
    }
  }
}

void FixStage::record_in(CheckResult& result) {
  for (std::size_t index = 0; index < result.inputs.size(); ++index) {
    if (const auto found = applied_.find(result.inputs[index]); found != applied_.end()) {
      result.files[index].fixed = std::move(found->second);
    }
  }
}

}  // namespace onnxlint::cli
