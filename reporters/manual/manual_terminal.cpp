#include <algorithm>

#include "linter/text/plain_text.h"
#include "reporters/manual/manual.h"
#include "reporters/manual/manual_page.h"
#include "reporters/painter.h"

namespace onnxlint::reporters {
namespace {

constexpr std::size_t page_width = 80;

// A span in backticks is part of one word, so that a command can be copied from a single line.
std::vector<std::string> words_of(std::string_view paragraph) {
  std::vector<std::string> words(1);
  bool in_code = false;
  for (std::size_t i = 0; i < paragraph.size(); ++i) {
    const char byte = paragraph[i];
    if (byte == '`') in_code = !in_code && paragraph.find('`', i + 1) != std::string_view::npos;
    if (byte != ' ' || in_code) {
      words.back() += byte;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

std::string wrap(std::string_view paragraph, std::size_t indent, Painter painter) {
  const std::size_t hanging_indent = indent + (paragraph.starts_with("- ") ? 2 : 0);
  std::string out;
  std::string line;
  const auto end_line = [&] {
    out += std::string(out.empty() ? indent : hanging_indent, ' ') + painter.prose(line) + '\n';
    line.clear();
  };
  for (const std::string& word : words_of(paragraph)) {
    const std::size_t margin = out.empty() ? indent : hanging_indent;
    if (!line.empty() && margin + line.size() + 1 + word.size() > page_width) end_line();
    line += line.empty() ? word : ' ' + word;
  }
  end_line();
  return out;
}

// Opens with the line break that ends the title.
std::string section_body(const ManualSection& section, Painter painter) {
  const std::string text = section.is_code ? '\n' + section.text : spaced_paragraphs(section.text);
  std::string out;
  for (const std::string_view line : lines_of(text)) {
    if (line.empty()) {
      out += '\n';
    } else {
      out += section.is_code ? fmt::format("  {}\n", line) : wrap(line, 2, painter);
    }
  }
  return out;
}

std::string terminal_page(const Rule& rule, const std::string& facts, Painter painter) {
  std::string out = painter.paint(rule.id, styles::of(rule.severity)) + '\n';
  out += wrap(rule.manual.summary, 2, painter) + wrap(facts, 2, painter);
  for (const ManualSection& section : manual_sections(rule)) {
    out += fmt::format("\n{}{}", painter.paint(section.title, styles::strong), section_body(section, painter));
  }
  return out;
}

}  // namespace

std::string explain(const Rule& rule, bool colour) {
  const std::string_view life_cycle =
      rule.is_preview() ? " It is in preview: it may still change, and runs only when its id is selected."
                        : " It is stable.";
  return terminal_page(rule, manual_facts(rule).append(life_cycle), {colour});
}

std::string rule_text(const Rule& rule) { return terminal_page(rule, manual_facts(rule), {}); }

std::string rule_table(std::span<const Rule* const> rules) {
  std::size_t id_width = 0;
  for (const Rule* rule : rules) id_width = std::max(id_width, rule->id.size());
  std::string out;
  for (const std::vector<const Rule*>& group : by_category(rules)) {
    out += fmt::format("{}{}\n", out.empty() ? "" : "\n", group.front()->category);
    for (const Rule* rule : group) {
      out +=
          fmt::format("  {:{}}  {:7}  {:7}  {}{}\n", rule->id, id_width, in_words(rule->severity),
                      in_words(rule->stability), rule->is_default() ? "" : "(off by default) ", rule->manual.summary);
    }
  }
  return out;
}

}  // namespace onnxlint::reporters
