#pragma once

#include <string>
#include <vector>

#include "cli/command_line.h"
#include "cli/terminal.h"
#include "linter/library/linter.h"

namespace onnxlint::cli {

/// The options that say where findings go. Formats are still names, since plugins add to those.
struct ReportArguments {
  std::string format = "text";
  std::string output = "-";
  std::vector<std::pair<std::string, std::string>> further;  ///< Format and file.
  ColourChoice colour = ColourChoice::automatic;
  bool unfolded = false;
  std::vector<std::string> source_roots;
};

struct ReportRequest {
  const reporters::Reporter* reporter = nullptr;
  std::string file;  ///< `-` for standard output.
};

/// `--output` and `--source-root`.
void add_output_options(CommandLine& line, ReportArguments& arguments);
/// Those, the formats and the rest.
void add_report_options(CommandLine& line, ReportArguments& arguments,
                        std::span<const reporters::Reporter> formats = reporters::all());

/// Puts into `options` what the reports need of the findings.
void prepare_for_reports(const ReportArguments& arguments, LinterOptions& options,
                         std::span<const reporters::Reporter> formats = reporters::all());

/// Throws `UserError`.
std::vector<ReportRequest> request_reports(const ReportArguments& arguments,
                                           std::span<const reporters::Reporter> formats);

}  // namespace onnxlint::cli
