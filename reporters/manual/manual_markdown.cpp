#include <fmt/format.h>

#include "linter/text/plain_text.h"
#include "reporters/manual/manual.h"
#include "reporters/manual/manual_page.h"

namespace onnxlint::reporters {
namespace {

std::string index_row(const Rule& rule) {
  // The fragment that GitHub gives a heading: a `/` or `.` in an id is dropped.
  const std::string anchor = replaced(rule.id, {{"/", ""}, {".", ""}});
  return fmt::format("| {} | [`{}`](#{}) | {}{} | {} | {} |\n", rule.category, rule.id, anchor, rule.severity,
                     rule.is_default() ? "" : ", off by default", rule.stability,
                     replaced(rule.manual.summary, {{"|", "\\|"}}));
}

}  // namespace

std::string rule_markdown(const Rule& rule) {
  std::string out = fmt::format("{}\n\n{}\n", rule.manual.summary, manual_facts(rule));
  for (const ManualSection& section : manual_sections(rule)) {
    out += fmt::format("\n**{}**\n", section.title);
    out += section.is_code ? fmt::format("\n```text\n{}\n```\n", section.text) : spaced_paragraphs(section.text);
  }
  return out;
}

std::string rule_reference(std::span<const Rule* const> rules) {
  std::string index;
  std::string pages;
  for (const std::vector<const Rule*>& group : by_category(rules)) {
    pages += fmt::format("\n## Category `{}`\n", group.front()->category);
    for (const Rule* rule : group) {
      index += index_row(*rule);
      pages += fmt::format("\n### {}\n\n{}", rule->id, rule_markdown(*rule));
    }
  }
  return "<!-- `onnxlint rules --format markdown` generates this file. Edit the rule's source instead. -->\n"
         "# Rules\n\n"
         "`onnxlint explain RULE` prints any entry of this page. The severity given is the rule's highest: a finding\n"
         "gets a lower one where the evidence is weaker. A rule in preview may still change, and runs only when its "
         "id\n"
         "is selected.\n\n"
         "| Category | Rule | Severity | Stability | Finds |\n|---|---|---|---|---|\n" +
         index + pages;
}

}  // namespace onnxlint::reporters
