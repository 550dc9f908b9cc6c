// For a step summary or a comment on a pull request. When there is too much, the worst findings get the room.

#include <algorithm>
#include <ranges>
#include <tuple>

#include "linter/model/wording.h"
#include "linter/text/printable.h"
#include "reporters/folding.h"
#include "reporters/formats.h"
#include "reporters/inventory.h"
#include "reporters/markdown_text.h"
#include "reporters/tally.h"

namespace onnxlint::reporters {
namespace {

// GitHub takes 65,536 characters in a comment. The rest is for what a script adds.
constexpr std::size_t room_in_comment = 59'000;
constexpr std::size_t most_pictures = 5;
constexpr std::size_t most_rows = 20;
constexpr std::size_t most_remarks = 10;
constexpr std::size_t longest_line = 300;

struct Section {
  const FileReport* file = nullptr;
  Tally total;
  std::vector<Shown> shown;
  std::string text;
};

std::string path_of(const FileReport& file) { return shortened(printable(file.path), longest_line); }

// The files that have findings, the worst first.
std::vector<Section> sections_of(const Run& run) {
  std::vector<Section> sections;
  for (const FileReport& file : run.files) {
    if (!file.findings.empty()) sections.push_back({&file, tally(file), shown_findings(file, run.fold)});
  }
  std::ranges::stable_sort(sections, std::greater(), [](const Section& section) {
    return std::tie(section.total.errors, section.total.warnings);
  });
  return sections;
}

std::string remarks(std::span<const std::string> lines, std::string_view label) {
  std::string out;
  for (const std::string& line : lines | std::views::take(most_remarks)) {
    out += fmt::format("- {}: {}\n", label, markdown_prose(shortened(printable(line), longest_line)));
  }
  if (lines.size() > most_remarks) out += fmt::format("- ... and {} more\n", lines.size() - most_remarks);
  return out.empty() ? out : out + '\n';
}

// Unsafe ones first, since the list may be cut.
std::vector<std::string> fixes(const Run& run) {
  std::vector<std::string> lines;
  for (const bool is_safe : {false, true}) {
    for (const FileReport& file : run.files) {
      for (const auto& [rule, fix] : file.fixed) {
        if (fix.is_safe != is_safe) continue;
        lines.push_back(
            fmt::format("`{}` in {}{}: {}", rule, quote(file.path), is_safe ? "" : ", unsafely", fix.title));
      }
    }
  }
  return lines;
}

std::string opening(const Run& run, const Tally& total) {
  std::string out = "## onnxlint\n\n";
  if (!total.lacks_models()) out += fmt::format("**{}.**\n\n", total.summary());
  if (const std::string remark = total.threshold_remark(); !remark.empty()) out += remark + "\n\n";
  if (!run.config.empty())
    out += fmt::format("Configuration: {}\n\n", markdown_code(shortened(total.config, longest_line)));
  for (const std::string& remark : total.fix_remarks()) out += remark + "\n\n";
  if (!total.complete) out += fmt::format("🔴 **error**: {}\n\n", total.gaps());
  return out + remarks(run.failures, "Error") + remarks(total.omissions(), "Note") + remarks(fixes(run), "Fixed");
}

std::string table(const std::vector<Section>& sections, std::size_t files) {
  if (sections.empty() || files < 2) return {};
  std::string out = "| Model | Errors | Warnings | Notes |\n|---|--:|--:|--:|\n";
  for (const Section& section : sections | std::views::take(most_rows)) {
    out += fmt::format("| {} | {} | {} | {} |\n", markdown_code(path_of(*section.file), /*in_cell=*/true),
                       section.total.errors, section.total.warnings, section.total.notes);
  }
  if (sections.size() > most_rows) {
    out += fmt::format("| {} with findings | | | |\n", count_of(sections.size() - most_rows, "more file"));
  }
  if (files > sections.size()) {
    out += fmt::format("| {} without findings | 0 | 0 | 0 |\n", count_of(files - sections.size(), "file"));
  }
  return out + '\n';
}

// Gives each section its text. Returns how many findings found no room.
std::size_t fill(std::vector<Section>& sections, std::size_t room) {
  std::size_t pictures = 0;
  std::size_t left_out = 0;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (Section& section : sections) {
      for (const auto& [finding, folded] : section.shown) {
        if (finding->severity != severity) continue;
        std::string text;
        if (left_out == 0) {
          const bool draws =
              severity != Severity::note && !finding->picture.boxes.empty() && pictures++ < most_pictures;
          if (section.text.empty()) text = fmt::format("### {}\n\n", markdown_code(path_of(*section.file)));
          text += markdown_finding(*finding, draws);
          if (folded > 0)
            text += fmt::format("... and {} more {} {}s.\n\n", folded, markdown_code(finding->rule), severity);
        }
        if (left_out > 0 || text.size() > room) {
          left_out += 1 + folded;
          continue;
        }
        room -= text.size();
        section.text += text;
      }
    }
  }
  return left_out;
}

std::string inventory_table(const FileReport& file, bool fold) {
  std::string out = fmt::format("### Inventory of {}\n\n| | |\n|---|---|\n", markdown_code(path_of(file)));
  for (const InventoryRow& row : inventory_rows(*file.inventory, fold)) {
    std::string cell;
    for (const std::string& item : row.items) {
      if (!cell.empty()) cell += row.is_list ? ", " : "<br>";
      cell += row.is_prose ? markdown_prose(item, /*in_cell=*/true) : markdown_code(item, /*in_cell=*/true);
    }
    out += fmt::format("| {} | {} |\n", row.label, cell);
  }
  return out + '\n';
}

// Returns how many found no room.
std::size_t write_inventories(std::string& out, const Run& run, std::size_t room) {
  std::size_t left_out = 0;
  for (const FileReport& file : run.files) {
    if (!run.is_audit || !file.inventory) continue;
    const std::string text = left_out > 0 ? "" : inventory_table(file, run.fold);
    if (text.empty() || out.size() + text.size() > room) {
      ++left_out;
    } else {
      out += text;
    }
  }
  return left_out;
}

}  // namespace

std::string render_markdown(const Run& run) {
  std::vector<Section> sections = sections_of(run);
  std::string out = opening(run, tally(run)) + table(sections, run.files.size());
  const std::size_t room = run.fold ? room_in_comment : SIZE_MAX;
  std::vector<std::string> left_out;
  if (const std::size_t count = fill(sections, room - std::min(room, out.size()))) {
    left_out.push_back(count_of(count, "more finding"));
  }
  for (const Section& section : sections) out += section.text;
  if (const std::size_t count = write_inventories(out, run, room)) {
    left_out.push_back(count_of(count, "inventory", "inventories"));
  }
  if (!left_out.empty())
    out += fmt::format("**There was no room for {}**; `--no-fold` shows all.\n\n", listed(left_out));
  out.pop_back();
  return out;
}

}  // namespace onnxlint::reporters
