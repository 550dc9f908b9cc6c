#include "cli/report_options.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "cli/model_options.h"
#include "cli/option_values.h"
#include "linter/model/wording.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

std::vector<std::string_view> format_names(std::span<const reporters::Reporter> formats) {
  std::vector<std::string_view> names;
  for (const reporters::Reporter& reporter : formats) names.push_back(reporter.name);
  return names;
}

const reporters::Reporter* find_reporter(std::string_view flag, std::string_view name, const Setup& setup) {
  try {
    return &setup.reporters[index_among(format_names(setup.reporters), name, "format")];
  } catch (const UserError& error) {
    throw UserError(fmt::format("{}: {}", flag, error.what()));
  }
}

std::pair<std::string, std::string> parse_report(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals + 1 == text.size()) {
    throw UserError(fmt::format("expected FORMAT=FILE, such as `sarif=onnxlint.sarif`, not {}", quote(text)));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::string parse_folder(const std::string& name) {
  if (struct stat status{}; stat(name.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) {
    throw UserError(fmt::format("{} is not a folder", quote(name)));
  }
  return name;
}

}  // namespace

void add_report_options(CommandLine& line, ReportArguments& arguments, std::span<const reporters::Reporter> formats) {
  line.group("Reports");
  line.value("--format", "FORMAT", separated(format_names(formats), ", "),
             [&](const std::string& name) { arguments.format = name; });
  line.value("-o,--output", "FILE", "Write the report here instead of standard output",
             [&](const std::string& name) { arguments.output = parse_file_name(name); });
  line.value("--report", "FORMAT=FILE", "Write a further report; repeatable",
             [&](const std::string& text) { arguments.further.push_back(parse_report(text)); });
  line.value("--source-root", "DIR", "Where the exporting code lies; repeatable",
             [&](const std::string& name) { arguments.source_roots.push_back(parse_folder(name)); });
  add_colour_option(line, arguments.colour);
  line.flag("--no-fold", "Show every finding of a long series", arguments.unfolded);
}

std::vector<ReportRequest> request_reports(const ReportArguments& arguments, Setup& setup) {
  std::vector<ReportRequest> reports{{find_reporter("--format", arguments.format, setup), arguments.output}};
  for (const auto& [format, file] : arguments.further) {
    reports.push_back({find_reporter("--report", format, setup), file});
  }
  if (!arguments.source_roots.empty()) setup.flags.source_roots = arguments.source_roots;
  setup.flags.draws = std::ranges::any_of(reports, [](const ReportRequest& report) { return report.reporter->draws; });
  setup.flags.takes_inventory =
      std::ranges::any_of(reports, [](const ReportRequest& report) { return report.reporter->takes_inventory; });
  return reports;
}

}  // namespace onnxlint::cli
