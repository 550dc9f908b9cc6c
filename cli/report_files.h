#pragma once

#include <span>

#include "cli/overwriting.h"
#include "cli/report_options.h"

namespace onnxlint::cli {

/// Throws `UserError` if a report would replace a file that the run reads, weights or another report.
void check_destinations(std::span<const ReportRequest> reports, const RunFiles& read);

/// Writes every report that can be written, and says on standard error which cannot. True if all were.
bool write_reports(std::span<const ReportRequest> reports, reporters::Run run, ColourChoice colour);

/// Ends a run of `check` or `audit` with its reports and timings. True if all was checked and written.
bool report_run(std::span<const ReportRequest> reports, const reporters::Run& run, ColourChoice colour,
                Stopwatch& stopwatch);

}  // namespace onnxlint::cli
