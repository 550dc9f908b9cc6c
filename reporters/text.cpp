// The report for people. Every line opens with words of our own, so that no name or path can pose as a CI command.

#include <algorithm>
#include <iterator>
#include <utility>

#include "linter/model/wording.h"
#include "linter/text/printable.h"
#include "reporters/finding_wording.h"
#include "reporters/folding.h"
#include "reporters/formats.h"
#include "reporters/inventory.h"
#include "reporters/painter.h"
#include "reporters/tally.h"

namespace onnxlint::reporters {
namespace {

std::string position(std::string_view path, const Finding& finding) {
  const Location& at = finding.location;
  std::string text(path);
  if (at.line > 0) text += fmt::format(":{}:{}", at.line, std::max(at.column, 1U));
  if (const std::string place = place_in_model(finding); !place.empty()) return text + ", " + place;
  if (at.byte_offset) text += fmt::format(", byte {}", *at.byte_offset);
  return text;
}

void write_fold(std::string& out, const Finding& last_shown, std::size_t hidden, Painter painter) {
  out += painter.paint(fmt::format("... and {} more", hidden), styles::of(last_shown.severity));
  out += painter.prose(
      fmt::format(" `{}` {}s in this file; `--no-fold` shows them all", last_shown.rule, last_shown.severity));
  out += "\n\n";
}

void write_file(std::string& out, const FileReport& file, bool fold, Painter painter) {
  const std::string path = printable(file.path);
  for (const auto& [applied, folded] : shown_fixes(file, fold)) {
    const bool is_safe = applied->fix.is_safe;
    out += painter.paint(fmt::format("fixed{}[{}]", is_safe ? "" : ", unsafely", applied->rule),
                         is_safe ? styles::success : styles::of(Severity::warning));
    out += fmt::format(": {}: {}\n", path, painter.prose(applied->fix.title));
    if (folded > 0)
      out += painter.prose(fmt::format("... and {} more `{}` fixes in this file\n", folded, applied->rule));
  }
  if (!file.fixed.empty()) out += '\n';
  for (const auto& [finding, folded] : shown_findings(file, fold)) {
    write_finding(out, *finding, path, painter);
    if (folded > 0) write_fold(out, *finding, folded, painter);
  }
}

std::vector<std::string> wrapped(const std::vector<std::string>& items) {
  constexpr std::size_t width = 96;
  std::vector<std::string> lines;
  for (const std::string& item : items) {
    if (!lines.empty()) lines.back() += ',';
    if (lines.empty() || lines.back().size() + item.size() >= width) {
      lines.push_back(item);
    } else {
      lines.back() += ' ' + item;
    }
  }
  return lines;
}

void write_inventory(std::string& out, const FileReport& file, bool fold, Painter painter) {
  out += painter.paint("inventory: " + printable(file.path), styles::strong) + '\n';
  for (const InventoryRow& row : inventory_rows(*file.inventory, fold)) {
    std::string_view label = row.label;
    for (const std::string& line : row.is_list ? wrapped(row.items) : row.items) {
      const std::string margin = fmt::format("{:>16} |", std::exchange(label, ""));
      out += fmt::format("{} {}\n", painter.paint(margin, styles::gutter), row.is_prose ? painter.prose(line) : line);
    }
  }
  out += '\n';
}

const Finding* first_of_the_worst(const Run& run) {
  const Finding* worst = nullptr;
  for (const FileReport& file : run.files) {
    for (const Finding& finding : file.findings) {
      if (!worst || finding.severity > worst->severity) worst = &finding;
    }
  }
  return worst;
}

void write_closing(std::string& out, const Run& run, Painter painter) {
  const Tally total = tally(run);
  if (!total.config.empty()) out += fmt::format("Configuration: {}\n", total.config);
  if (!total.lacks_models()) out += total.summary(painter) + ".\n";
  for (const std::string& remark : total.fix_remarks()) out += painter.prose(remark) + '\n';
  for (const std::string& omission : total.omissions()) {
    out += painter.paint("note", styles::of(Severity::note)) + painter.prose(": " + omission) + '\n';
  }
  if (const Finding* worst = first_of_the_worst(run)) {
    out += painter.prose(fmt::format("For more about a rule, run `onnxlint explain {}`.", worst->rule)) + '\n';
  }
  // Last, where the eye and `tail -1` look for the verdict.
  if (!total.complete) {
    out += painter.paint("error", styles::of(Severity::error));
    out += painter.paint(": " + total.gaps(), styles::strong) + '\n';
  }
}

}  // namespace

void write_finding(std::string& out, const Finding& finding, std::string_view path, Painter painter) {
  const auto line = [&](std::string_view margin, std::string_view text) {
    fmt::format_to(std::back_inserter(out), "{} {}\n", painter.paint(margin, styles::gutter), text);
  };
  const auto remark = [&](std::string_view label, std::string_view text) {
    line("   =", painter.paint(label, styles::strong) + painter.prose(text));
  };
  out += painter.paint(fmt::format("{}[{}]", finding.severity, finding.rule), styles::of(finding.severity));
  out += painter.prose(": " + finding.message, styles::strong) + '\n';
  if (points_at_source(finding)) {
    const Source& source = *finding.source;
    line("  -->",
         source_position(source) + painter.prose(source.function.empty() ? "" : ", in " + quote(source.function)));
    if (!source.code.empty()) line("   | ", source.code);
  }
  line("  -->", painter.prose(position(path, finding)));
  if (!finding.excerpt.empty()) line("   | ", finding.excerpt);
  for (const std::string& note : notes_of(finding)) remark("note: ", note);
  if (!finding.help.empty()) remark("help: ", finding.help);
  if (finding.fix) remark(finding.fix->is_safe ? "fix: " : "unsafe fix: ", finding.fix->title);
  out += '\n';
}

std::string render_text(const Run& run) {
  const Painter painter{run.colour};
  std::string out;
  for (const FileReport& file : run.files) {
    if (run.is_audit && file.inventory) write_inventory(out, file, run.fold, painter);
    write_file(out, file, run.fold, painter);
  }
  write_closing(out, run, painter);
  return out;
}

}  // namespace onnxlint::reporters
