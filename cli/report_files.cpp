#include "cli/report_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/timings.h"
#include "cli/write_file.h"
#include "linter/platform/machine.h"
#include "linter/platform/path.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

bool is_standard_output(const ReportRequest& report) { return report.file == "-"; }

constexpr std::string_view writer = "a report";

// Every command of a step in GitHub Actions adds to this one file.
bool is_step_summary(const std::string& file) {
  const std::optional<std::string> summary = environment_variable("GITHUB_STEP_SUMMARY");
  std::error_code ignored;
  return summary && (file == *summary || fs::equivalent(file, *summary, ignored));
}

void write_report(const std::string& file, const std::string& text) {
  if (is_step_summary(file)) {
    write_file(file, text, Access::append);
    return;
  }
  spare_evident_weights(writer, file);  // They may have arrived during the run.
  // Writing into it would change the file under its other names too.
  std::error_code error;
  const bool is_shared = fs::hard_link_count(file, error) > 1 && !error;
  is_shared ? replace_file(file, text, FileVersion::of(file)) : write_file(file, text);
  note_own_report(file, text);
}

}  // namespace

void check_destinations(std::span<const ReportRequest> reports, const RunFiles& read) {
  if (std::ranges::count_if(reports, is_standard_output) > 1) {
    throw UserError("two reports would go to standard output; send the main one elsewhere with `--output`");
  }
  std::set<fs::path> taken;
  std::vector<std::string> files;
  for (const ReportRequest& report : reports) {
    std::error_code error;
    if (is_standard_output(report) || fs::is_other(report.file, error) || is_step_summary(report.file)) continue;
    files.push_back(report.file);
    const fs::path resolved = fs::weakly_canonical(fs::absolute(report.file), error);
    if (!error && !taken.insert(resolved).second) {
      throw UserError(fmt::format("two reports would go to `{}`", report.file));
    }
  }
  check_overwrites(writer, files, read);
}

bool write_reports(std::span<const ReportRequest> reports, reporters::Run run, ColourChoice colour) {
  // Files go first, because a reader that closes the pipe ends this process.
  std::vector<ReportRequest> ordered(reports.begin(), reports.end());
  std::ranges::stable_sort(ordered, {}, is_standard_output);
  bool all_written = true;
  for (const ReportRequest& report : ordered) {
    run.colour = wants_colour(colour, is_standard_output(report) && is_capable_terminal(standard_output));
    try {
      const std::string text = report.reporter->render(run);
      is_standard_output(report) ? print(text) : write_report(report.file, text);
    } catch (const UserError& error) {
      print_error(error.what());
      all_written = false;
    }
  }
  return all_written;
}

bool report_run(std::span<const ReportRequest> reports, const reporters::Run& run, ColourChoice colour,
                Stopwatch& stopwatch) {
  stopwatch.begin_phase("writing reports");
  const bool written = write_reports(reports, run, colour);
  print_timings(stopwatch);
  return written && run.failures.empty() && std::ranges::all_of(run.files, &FileReport::complete);
}

}  // namespace onnxlint::cli
