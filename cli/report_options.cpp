#include "cli/report_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/model_options.h"
#include "linter/platform/path.h"
#include "linter/text/phrases.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

const reporters::Reporter* find_reporter(std::string_view flag, std::string_view name,
                                         std::span<const reporters::Reporter> formats) {
  try {
    return &find_named("format", name, formats, &reporters::Reporter::name);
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
  if (std::error_code ignored; !fs::is_directory(name, ignored)) {
    throw UserError(fmt::format("{} is not a folder", quote(name)));
  }
  return name;
}

}  // namespace

void add_output_options(CommandLine& line, ReportArguments& arguments) {
  line.value("-o,--output", "FILE", "Write the report here instead of standard output",
             [&](const std::string& name) { arguments.output = parse_name(name); });
  line.value("--source-root", "DIR", "Where the exporting code lies; repeatable",
             [&](const std::string& name) { arguments.source_roots.push_back(parse_folder(name)); });
}

void add_report_options(CommandLine& line, ReportArguments& arguments, std::span<const reporters::Reporter> formats) {
  line.group("Reports");
  line.value("--format", "FORMAT", separated(formats, ", ", &reporters::Reporter::name),
             [&](const std::string& name) { arguments.format = name; });
  add_output_options(line, arguments);
  line.value("--report", "FORMAT=FILE", "Write a further report; repeatable",
             [&](const std::string& text) { arguments.further.push_back(parse_report(text)); });
  add_colour_option(line, arguments.colour);
  line.flag("--no-fold", "Show every finding of a long series", arguments.unfolded);
}

void prepare_for_reports(const ReportArguments& arguments, LinterOptions& options,
                         std::span<const reporters::Reporter> formats) {
  options.source_roots = arguments.source_roots;
  // No plugin's format draws, so the plugins need not be loaded yet.
  options.draws = std::ranges::any_of(formats, [&](const reporters::Reporter& format) {
    const auto is_named = [&](const auto& further) { return further.first == format.name; };
    return format.draws && (arguments.format == format.name || std::ranges::any_of(arguments.further, is_named));
  });
}

std::vector<ReportRequest> request_reports(const ReportArguments& arguments,
                                           std::span<const reporters::Reporter> formats) {
  std::vector<ReportRequest> reports{{find_reporter("--format", arguments.format, formats), arguments.output}};
  for (const auto& [format, file] : arguments.further)
    reports.push_back({find_reporter("--report", format, formats), file});
  return reports;
}

}  // namespace onnxlint::cli
