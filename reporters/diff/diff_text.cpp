#include <fmt/format.h>

#include <algorithm>

#include "linter/text/printable.h"
#include "reporters/diff/diff_views.h"
#include "reporters/diff/diff_wording.h"
#include "reporters/diff/weight_wording.h"
#include "reporters/folding.h"
#include "reporters/formats.h"
#include "reporters/painter.h"

namespace onnxlint::views {
namespace {

using reporters::Painter;
namespace styles = reporters::styles;

constexpr std::size_t widest_name_column = 40;

fmt::text_style style_of(std::string_view mark) {
  if (mark == "+") return fmt::fg(fmt::terminal_color::green);
  return fmt::fg(mark == "-" ? fmt::terminal_color::red : fmt::terminal_color::yellow);
}

std::string values_of(const DiffRow& row) {
  std::string text = row.after.empty() ? row.before : row.after;
  if (row.mark == "~" && row.before != row.after) text = fmt::format("{} -> {}", row.before, row.after);
  text = printable(text) + (text.empty() || row.remark.empty() ? "" : ", ") + row.remark;
  for (const auto& [relation, names] : row.places) text += fmt::format(", {} {}", relation, printable(names));
  return text;
}

void write_rows(std::string& out, const std::vector<DiffRow>& rows, Painter painter) {
  std::size_t width = 0;
  for (const DiffRow& row : rows) {
    if (row.name.size() <= widest_name_column) width = std::max(width, row.name.size());
  }
  for (const DiffRow& row : rows) {
    out += "  " + painter.paint(fmt::format("{:1} {:<8}", row.mark, row.part), style_of(row.mark));
    if (!row.name.empty()) out += fmt::format("  {:<{}}", printable(row.name), width);
    out += fmt::format("  {}\n", values_of(row));
  }
}

// A line each: `check` has the details.
void write_brief(std::string& out, std::string_view mark, std::string_view label, const std::vector<Finding>& findings,
                 DiffStyle style) {
  const Painter painter{style.colour};
  const std::size_t shown = style.fold ? std::min(findings.size(), most_findings) : findings.size();
  for (const Finding& finding : std::span(findings).first(shown)) {
    out +=
        fmt::format("  {} {:<8}  {}: {}\n", mark, label,
                    painter.paint(fmt::format("{}[{}]", finding.severity, finding.rule), styles::of(finding.severity)),
                    painter.prose(finding.message));
  }
  if (shown < findings.size()) out += fmt::format("    {:<8}  and {} more\n", label, findings.size() - shown);
}

void write_model(std::string& out, const ModelDiff& diff, bool new_findings_fail, DiffStyle style) {
  const Painter painter{style.colour};
  const std::string path = printable(diff.path);
  const std::string origin = diff.old_path.empty() ? "" : printable(diff.old_path) + " -> ";
  out += painter.paint(fmt::format("{}: {}{}", diff.status, origin, path), styles::strong) + '\n';
  write_rows(out, rows_of(diff, style.fold), painter);
  if (const std::string weights = weights_summary(diff); !weights.empty())
    out += fmt::format("    weights   {}\n", weights);
  if (!new_findings_fail) write_brief(out, "+", "new", diff.new_findings, style);
  write_brief(out, "-", "gone", diff.gone_findings, style);
  out += '\n';
  for (const Finding& finding : diff.breaking) reporters::write_finding(out, finding, path, painter);
  if (!new_findings_fail) return;
  const FileReport report{.findings = diff.new_findings};
  for (const auto& [finding, folded] : reporters::shown_findings(report, style.fold)) {
    reporters::write_finding(out, *finding, path, painter);
    if (folded > 0) out += fmt::format("and {} more of {}; `--no-fold` shows all\n\n", folded, finding->rule);
  }
}

}  // namespace

std::string diff_text(const DiffResult& result, DiffStyle style) {
  const Painter painter{style.colour};
  std::string out;
  for (const ModelDiff& diff : result.models) {
    if (diff.status != ModelDiff::Status::unchanged) write_model(out, diff, result.new_findings_fail, style);
  }
  for (const std::string& caveat : result.caveats) out += painter.prose("note: " + printable(caveat)) + '\n';
  if (!result.config.empty()) out += fmt::format("Configuration: {}\n", printable(result.config));
  out += painter.prose(printable(verdict(result))) + '\n';
  if (!result.failures.empty()) {
    out += painter.paint("error", styles::of(Severity::error));
    out += painter.paint(": the comparison is incomplete", styles::strong) + '\n';
  }
  return out;
}

}  // namespace onnxlint::views
