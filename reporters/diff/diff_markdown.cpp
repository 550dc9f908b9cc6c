#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"
#include "reporters/diff/diff_views.h"
#include "reporters/diff/diff_wording.h"
#include "reporters/diff/weight_wording.h"
#include "reporters/formats.h"
#include "reporters/markdown_text.h"

namespace onnxlint::views {
namespace {

using reporters::markdown_code;
using reporters::markdown_prose;

// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t longest_report = 60'000;

std::string cell(const std::string& text) { return text.empty() ? "" : markdown_code(text, /*in_cell=*/true); }

std::string table_of(const std::vector<DiffRow>& rows) {
  if (rows.empty()) return {};
  std::string out = "| | Part | Name | Before | After |\n|:-:|---|---|---|---|\n";
  for (const DiffRow& row : rows) {
    std::vector<std::string> after{row.before == row.after ? "" : cell(row.after), row.remark};
    for (const auto& [relation, names] : row.places) after.push_back(fmt::format("{} {}", relation, cell(names)));
    std::erase(after, "");
    out += fmt::format("| {} | {} | {} | {} | {} |\n", cell(std::string(row.mark)), row.part, cell(row.name),
                       cell(row.before), separated(after, ", "));
  }
  return out + '\n';
}

template <class Write>
std::string some_of(std::span<const Finding> findings, bool fold, const Write& write) {
  const std::size_t shown = fold ? std::min(findings.size(), most_findings) : findings.size();
  std::string out;
  for (const Finding& finding : findings.first(shown)) out += write(finding);
  return shown == findings.size() ? out : out + fmt::format("- and {} more\n\n", findings.size() - shown);
}

std::string list_of(std::string_view title, const std::vector<Finding>& findings, bool fold) {
  if (findings.empty()) return {};
  const auto item = [](const Finding& finding) {
    return fmt::format("- {} {}: {}\n", finding.severity, markdown_code(finding.rule), markdown_prose(finding.message));
  };
  return fmt::format("**{}**\n\n{}\n", title, some_of(findings, fold, item));
}

std::string section_of(const ModelDiff& diff, bool new_findings_fail, bool fold) {
  std::string out =
      fmt::format("### {}: {}{}\n\n", diff.status, diff.old_path.empty() ? "" : markdown_code(diff.old_path) + " → ",
                  markdown_code(diff.path));
  const auto in_full = [](const Finding& finding) {
    return reporters::markdown_finding(finding, /*with_picture=*/false);
  };
  out += some_of(diff.breaking, fold, in_full);
  if (new_findings_fail) out += some_of(diff.new_findings, fold, in_full);

  std::vector<DiffRow> rows = rows_of(diff, fold);
  const auto first_weight = std::ranges::find(rows, "weight", &DiffRow::part);
  const std::vector<DiffRow> weights(first_weight, rows.end());
  rows.erase(first_weight, rows.end());
  out += table_of(rows);
  if (const std::string summary = weights_summary(diff); !weights.empty()) {
    out += fmt::format("<details><summary>Weights: {}</summary>\n\n{}</details>\n\n", summary, table_of(weights));
  } else if (!summary.empty()) {
    out += fmt::format("Weights: {}.\n\n", summary);
  }
  if (!new_findings_fail) out += list_of("New findings", diff.new_findings, fold);
  return out + list_of("Findings gone", diff.gone_findings, fold);
}

}  // namespace

std::string diff_markdown(const DiffResult& result, DiffStyle style) {
  std::string out = fmt::format("## Model changes\n\n{}\n\n", markdown_prose(verdict(result)));
  if (!result.config.empty()) out += fmt::format("Configuration: {}\n\n", markdown_code(result.config));
  std::size_t left_out = 0;
  const auto append = [&](const std::string& block) {
    if (style.fold && out.size() + block.size() > longest_report) {
      ++left_out;
    } else {
      out += block;
    }
  };
  for (const std::string& failure : result.failures)
    append(fmt::format("**Not compared:** {}\n\n", markdown_prose(failure)));
  for (const std::string& caveat : result.caveats) append(fmt::format("**Note:** {}\n\n", markdown_prose(caveat)));
  // What breaks callers or fails the run comes first, and so is the last to be left out.
  for (const bool breaks : {true, false}) {
    for (const ModelDiff& diff : result.models) {
      if (diff.status != ModelDiff::Status::unchanged && (diff.fails || !diff.breaking.empty()) == breaks)
        append(section_of(diff, result.new_findings_fail, style.fold));
    }
  }
  if (left_out > 0) out += fmt::format("{} did not fit; `--no-fold` shows all.\n\n", count_of(left_out, "more model"));
  out.pop_back();
  return out;
}

}  // namespace onnxlint::views
