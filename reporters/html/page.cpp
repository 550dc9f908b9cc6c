// One page that needs no network. It is complete without its script, which adds only the filters.

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "linter/model/wording.h"
#include "linter/text/embedded_file.h"
#include "linter/text/mapped.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "reporters/finding_wording.h"
#include "reporters/folding.h"
#include "reporters/formats.h"
#include "reporters/html/parts.h"
#include "reporters/inventory.h"
#include "reporters/markup.h"
#include "reporters/tally.h"

namespace onnxlint::reporters {
namespace {

constexpr auto assets = std::to_array<EmbeddedFile>({
#include "page_assets.inc"
});
constexpr std::string_view style = assets[0].text;
constexpr std::string_view script = assets[1].text;

// Beyond this many, models start closed and each gets less room.
constexpr std::size_t few_models = 10;
constexpr std::size_t series_among_few = 50;
constexpr std::size_t series_among_many = 5;
constexpr std::size_t weights_among_many = 8;

std::string code(std::string_view text) { return fmt::format("<code>{}</code>", markup_text(text)); }

std::string prose(std::string_view text) {
  std::string out;
  for (const auto& [piece, is_code] : split_at_backticks(text)) out += is_code ? code(piece) : markup_text(piece);
  return out;
}

std::string badge(std::string_view kind, std::string_view text) {
  return fmt::format(R"(<span class="badge {}">{}</span>)", kind, text);
}

bool is_about_security(const Finding& finding) { return finding.category == in_words(Category::security); }
bool is_threat(const Finding& finding) { return is_about_security(finding) && finding.severity > Severity::note; }
std::size_t threats_in(const FileReport& file) { return std::ranges::count_if(file.findings, is_threat); }

const Inventory::Leads* leads_of(const FileReport& file) {
  return file.inventory && file.inventory->leads ? &*file.inventory->leads : nullptr;
}

// What an audit leaves to the reviewer: "2 side paths", "1 leak between samples".
std::vector<std::string> open_leads(std::span<const FileReport> files) {
  std::size_t paths = 0;
  std::size_t outliers = 0;
  std::size_t leaks = 0;
  for (const FileReport& file : files) {
    const Inventory::Leads* leads = leads_of(file);
    if (!leads) continue;
    paths += leads->side_paths.size();
    outliers += leads->outliers.size();
    leaks += leads->leaks.size();
  }
  std::vector<std::string> words;
  if (paths > 0) words.push_back(count_of(paths, "side path"));
  if (outliers > 0) words.push_back(count_of(outliers, "tensor") + " out of scale");
  if (leaks > 0) words.push_back(count_of(leaks, "leak") + " between samples");
  return words;
}

std::string verdict(const Run& run, const Tally& total) {
  using Verdict = std::pair<std::string_view, std::string_view>;
  Verdict words{"clean", total.skipped.empty() ? "No error or warning" : "No error or warning in what was checked"};
  // Green would say that a stranger's model is safe.
  if (total.falls_short || run.is_audit) words.first = "note";
  if (total.failing > 0) {
    words = {"warning", total.warnings > 0 ? "Warnings to review" : "Notes to review"};
    if (total.errors > 0) words = {"error", "Errors found"};
    const auto fails_on_threat = [](const FileReport& file) {
      return std::ranges::any_of(file.findings,
                                 [&](const Finding& each) { return is_threat(each) && file.is_failed_by(each); });
    };
    if (run.is_audit && std::ranges::any_of(run.files, fails_on_threat))
      words = {"error", "Security findings to review"};
  } else if (total.errors + total.warnings > 0) {
    words = {"note", total.errors > 0 ? "Passed, with errors" : "Passed, with warnings"};
  }
  if (!total.complete) words = {"error", "The check is incomplete"};
  std::string out = fmt::format(R"(<header class="{}"><p class="tool">onnxlint {} {}</p><h1>{}</h1>)", words.first,
                                ONNXLINT_VERSION, run.is_audit ? "audit" : "report", words.second);
  if (!total.lacks_models()) out += fmt::format("<p>{}.</p>", total.summary());
  if (run.is_audit && !total.lacks_models()) {
    const std::vector<std::string> leads = open_leads(run.files);
    out += fmt::format(
        "<p>No audit shows that a model is harmless. Each inventory says what was ruled out and what was not{}.</p>",
        leads.empty() ? "" : ", and where to look: " + listed(leads));
  }
  if (const std::string remark = total.threshold_remark(); !remark.empty())
    out += fmt::format("<p>{}</p>", prose(remark));
  if (!total.config.empty()) out += fmt::format("<p>Configuration: {}</p>", code(total.config));
  for (const std::string& remark : total.fix_remarks()) out += fmt::format("<p>{}</p>", prose(remark));
  std::vector<std::string> remarks = total.omissions();
  if (!total.complete) remarks.insert(remarks.begin(), total.gaps());
  for (const std::string& failure : run.failures) remarks.push_back(printable(failure));
  if (!remarks.empty()) out += "<ul>";
  for (const std::string& remark : remarks) out += "<li>" + prose(remark);
  return out + (remarks.empty() ? "</header>\n" : "</ul></header>\n");
}

struct RuleCount {
  std::size_t findings = 0;
  std::size_t models = 0;
  Severity worst = Severity::note;
  bool is_about_security = false;
};
using RuleCounts = std::map<std::string_view, RuleCount>;

RuleCounts count_by_rule(const Run& run) {
  RuleCounts rules;
  for (const FileReport& file : run.files) {
    std::set<std::string_view> seen;
    for (const Finding& finding : file.findings) {
      RuleCount& count = rules[finding.rule];
      ++count.findings;
      count.models += seen.insert(finding.rule).second ? 1 : 0;
      count.worst = std::max(count.worst, finding.severity);
      count.is_about_security = is_about_security(finding);
    }
  }
  return rules;
}

// The script makes each rule's link set the filter.
std::string security_counts(const Run& run, const RuleCounts& rules) {
  std::string rows;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (const auto& [rule, count] : rules) {
      if (!count.is_about_security || count.worst != severity) continue;
      rows +=
          fmt::format(R"(<tr><td><a href="#rule-{0}" data-rule="{0}">{0}</a><td>{1}<td>{2}<td>{3})", markup_text(rule),
                      badge(in_words(severity), in_words(severity)), count.findings, count.models);
    }
  }
  if (rows.empty() || run.files.size() < 2) return {};
  return fmt::format(
      R"(<section id="security"><h2>Security findings</h2><table><thead><tr><th>Rule<th>Level<th>Findings)"
      "<th>Models<tbody>{}</table></section>\n",
      rows);
}

std::string filters(const Tally& total, const RuleCounts& rules) {
  std::string out = R"(<form id="filters" hidden><input type="search" name="text" aria-label="Search" )"
                    R"(placeholder="Search findings, paths and inventories">)";
  for (const auto& [severity, count] :
       {std::pair{Severity::error, total.errors}, {Severity::warning, total.warnings}, {Severity::note, total.notes}}) {
    if (count == 0) continue;
    out += fmt::format(R"(<label><input type="checkbox" name="{}" checked>{}</label>)", severity,
                       badge(in_words(severity), count_of(count, in_words(severity))));
  }
  std::size_t about_security = 0;
  for (const auto& [rule, count] : rules) about_security += count.is_about_security ? count.findings : 0;
  if (about_security > 0) {
    out += fmt::format(R"(<label><input type="checkbox" name="security">{}</label>)",
                       badge("threat", fmt::format("only security ({})", about_security)));
  }
  out += R"(<select name="rule" aria-label="Rule"><option value="">All rules)";
  for (const auto& [rule, count] : rules)
    out += fmt::format(R"(<option value="{0}">{0} ({1}))", markup_text(rule), count.findings);
  return out + R"(</select><output name="status"></output></form>)" + '\n';
}

std::string place_block(std::string_view place, std::string_view quoted) {
  if (place.empty() && quoted.empty()) return {};
  return fmt::format(R"(<div class="place"><p>{}</p>{}</div>)", place,
                     quoted.empty() ? "" : fmt::format("<pre>{}</pre>", markup_text(quoted)));
}

// The inventory holds the numbers of a gate's trigger.
std::string trigger_figures(const Finding& finding, const FileReport& file) {
  const Inventory::Leads* leads = leads_of(file);
  std::string out;
  if (!leads || finding.rule != "trigger-gate") return out;
  for (const Inventory::SidePath& path : leads->side_paths) {
    if (path.graph != finding.location.graph || path.value != finding.location.value) continue;
    for (const Inventory::Trigger& trigger : path.triggers) {
      if (trigger.is_picture) out += html::trigger_figure(trigger, prose(trigger.place));
    }
  }
  return out;
}

void write_article(std::string& out, const Shown& shown, const FileReport& file) {
  const Finding& finding = *shown.finding;
  const auto remark = [&](std::string_view label, std::string_view text) {
    out += fmt::format("<p><b>{}</b> {}</p>", label, prose(text));
  };
  out += fmt::format(R"(<article class="{0}" data-severity="{0}" data-rule="{1}" data-count="{2}"{5}>)"
                     R"(<div class="words"><p>{3}{6} <a href="#rule-{1}">{1}</a></p><h3>{4}</h3>)",
                     finding.severity, markup_text(finding.rule), 1 + shown.folded,
                     badge(in_words(finding.severity), in_words(finding.severity)), prose(finding.message),
                     is_about_security(finding) ? " data-security" : "",
                     is_threat(finding) ? " " + badge("threat", "security") : "");
  if (points_at_source(finding))
    out += place_block(markup_text(source_position(*finding.source)), finding.source->code);
  out += place_block(prose(place_with_line(finding)), finding.excerpt);
  for (const std::string& note : notes_of(finding)) remark("Note", note);
  out += trigger_figures(finding, file);
  if (!finding.help.empty()) remark("Help", finding.help);
  if (finding.fix) remark(finding.fix->is_safe ? "Fix" : "Unsafe fix", finding.fix->title);
  if (shown.folded > 0)
    remark(fmt::format("And {} more", shown.folded), "like it in this model; `--no-fold` shows them all");
  out += "</div>";
  if (!finding.picture.boxes.empty()) out += "<figure>" + html::svg_of(finding.picture) + "</figure>";
  out += "</article>\n";
}

void write_inventory(std::string& out, const Inventory& inventory, const Run& run, bool is_among_few) {
  const std::string_view open = run.is_audit || run.files.size() == 1 ? " open" : "";
  out += fmt::format(R"(<details class="inventory"{}><summary>Inventory</summary><dl>)", open);
  for (const InventoryRow& row : inventory_rows(inventory, run.fold)) {
    out += fmt::format("<dt>{}<dd{}>", row.label, row.is_list ? R"( class="list")" : "");
    for (const std::string& item : row.items) out += fmt::format("<p>{}</p> ", row.is_prose ? prose(item) : code(item));
  }
  out += "</dl></details>\n";
  if (!inventory.contents || inventory.contents->weights.empty()) return;
  std::span<const Inventory::Weight> weights = inventory.contents->weights;
  if (run.fold && !is_among_few) weights = weights.first(std::min(weights.size(), weights_among_many));
  out +=
      fmt::format(R"(<details class="weights"{}><summary>Weight ranges</summary><p>{} of {}: those with NaN or Inf, )"
                  "then the largest. The scale is logarithmic on both sides of zero; the solid part is one deviation "
                  R"(around the mean.</p><div class="scroll">{}</div></details>)"
                  "\n",
                  open, weights.size(), count_of(inventory.contents->tensors, "tensor"), html::weight_table(weights));
}

std::string model_badges(const FileReport& file, const Tally& total, const Run& run) {
  std::string out = file.complete ? "" : badge("error", "incomplete");
  if (const std::size_t threats = threats_in(file); threats > 0)
    out += badge("threat", count_of(threats, "security finding"));
  if (total.errors > 0) out += badge("error", count_of(total.errors, "error"));
  if (total.warnings > 0) out += badge("warning", count_of(total.warnings, "warning"));
  if (total.notes > 0) out += badge("note", count_of(total.notes, "note"));
  if (out.empty() && !total.falls_short)
    out = badge(run.is_audit ? "plain" : "clean", file.baselined > 0 ? "no new findings" : "no findings");
  for (const std::string& lead : open_leads(std::span(&file, run.is_audit ? 1 : 0))) out += badge("plain", lead);
  if (file.allowed > 0) out += badge("plain", fmt::format("{} allowed", file.allowed));
  if (file.baselined > 0) out += badge("plain", fmt::format("{} in the baseline", file.baselined));
  for (const std::string& check : skipped_checks(file))
    out += badge("plain", markup_text(printable(check)) + " not checked");
  return out;
}

void write_model(std::string& out, const FileReport& file, const Tally& total, const Run& run) {
  const bool is_among_few = run.files.size() <= few_models;
  const bool is_open = is_among_few && (!file.findings.empty() || !file.fixed.empty() || run.files.size() == 1);
  out += fmt::format(R"(<details class="model"{}><summary><h2>{}</h2>{}</summary>)"
                     "\n",
                     is_open ? " open" : "", markup_text(printable(file.path)), model_badges(file, total, run));
  for (const auto& [applied, folded] : shown_fixes(file, run.fold)) {
    out += fmt::format(R"(<p class="fixed"><b>Fixed{}</b> {}: {}{}</p>)", applied->fix.is_safe ? "" : ", unsafely",
                       code(applied->rule), prose(applied->fix.title),
                       folded > 0 ? fmt::format(", and {} more", folded) : "");
  }
  for (const Shown& shown : shown_findings(file, run.fold, is_among_few ? series_among_few : series_among_many)) {
    write_article(out, shown, file);
  }
  if (file.inventory) write_inventory(out, *file.inventory, run, is_among_few);
  out += "</details>\n";
}

void write_models(std::string& out, const Run& run) {
  auto models = mapped(run.files, [](const FileReport& file) { return std::pair(&file, tally(file)); });
  std::ranges::stable_sort(models, std::greater(), [](const auto& model) {
    return std::tuple(threats_in(*model.first) > 0, model.second.errors > 0, model.second.warnings > 0,
                      model.second.notes > 0);
  });
  out += "<main>\n";
  for (const auto& [file, total] : models) write_model(out, *file, total, run);
  out += "</main>\n";
}

void write_manual(std::string& out, const Run& run, const RuleCounts& found) {
  if (found.empty()) return;
  out += "<footer><h2>The rules that found something</h2>\n";
  for (const Rule* rule : run.rules) {
    if (!found.contains(rule->id)) continue;
    out += fmt::format(R"(<section id="rule-{0}"><h3>{0}</h3>)", markup_text(rule->id));
    for (const std::string_view text : {rule->manual.summary, rule->manual.why, rule->manual.remedy}) {
      for (const std::string_view line : lines_of(text)) {
        if (!line.empty()) out += fmt::format("<p>{}</p>", prose(printable(line)));
      }
    }
    out += "</section>\n";
  }
  out += "</footer>\n";
}

}  // namespace

std::string render_html(const Run& run) {
  const Tally total = tally(run);
  const RuleCounts rules = count_by_rule(run);
  std::string out = fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>onnxlint: {}</title>
<style>
{}</style>
)",
                                total.complete ? total.counts() : total.gaps(), style);
  out += verdict(run, total) + security_counts(run, rules) + filters(total, rules);
  write_models(out, run);
  write_manual(out, run, rules);
  return out + fmt::format("<script>\n{}</script>\n</html>\n", script);
}

}  // namespace onnxlint::reporters
