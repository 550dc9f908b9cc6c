#include <fmt/format.h>

#include <array>

#include "linter/text/characters.h"
#include "linter/text/printable.h"
#include "reporters/finding_wording.h"
#include "reporters/formats.h"
#include "reporters/markdown_text.h"

namespace onnxlint::reporters {
namespace {

constexpr std::size_t longest_sentence = 1000;

// Mermaid reads a label as Markdown and as HTML, and finds keywords even inside its quotes. So all that is not plainly
// part of a word becomes an entity.
std::string mermaid_text(std::string_view text) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && text[at] != '_' && fits_identifier(text[at]);
  };
  std::string label;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    const bool joins_letters = at > 0 && is_letter(at - 1) && is_letter(at + 1);
    const bool follows_keyword = label.ends_with("www") || label.ends_with("direction");
    const bool is_joiner = (byte == '_' || byte == '.' || byte == ' ') && joins_letters && !follows_keyword;
    if (is_letter(at) || is_joiner || byte == '/' || byte == ',') {
      label += byte;
    } else {
      label += fmt::format("#{};", static_cast<int>(byte));
      // It looks for formulas, icons and `\n` after decoding, so a zero-width space breaks those up.
      if (byte == '$' || byte == ':' || byte == '\\') label += "#8203;";
    }
  }
  return label;
}

std::string mermaid_box(const Picture::Box& box) {
  std::string label = box.title.empty() ? "unnamed" : mermaid_text(box.title);
  if (!box.detail.empty()) label += "<br>" + mermaid_text(box.detail);
  if (box.kind == Picture::Kind::node) return fmt::format(R"(["{}"])", label);
  if (box.kind == Picture::Kind::constant) return fmt::format(R"([/"{}"/])", label);
  return box.kind == Picture::Kind::omitted ? fmt::format(R"(("{}"))", label) : fmt::format(R"((["{}"]))", label);
}

// Only strokes are coloured, so that the host's light and dark themes both work.
std::string mermaid(const Picture& picture) {
  std::string out = "```mermaid\nflowchart LR\n";
  const auto is_marked = [&](std::size_t box) { return picture.boxes[box].mark != Picture::Mark::none; };
  for (std::size_t i = 0; i < picture.boxes.size(); ++i) {
    out += fmt::format("  n{}{}\n", i, mermaid_box(picture.boxes[i]));
  }
  for (const Picture::Arrow& arrow : picture.arrows) {
    out += fmt::format("  n{} {}{} n{}\n", arrow.from, is_marked(arrow.from) && is_marked(arrow.to) ? "==>" : "-->",
                       arrow.label.empty() ? "" : fmt::format(R"(|"{}"|)", mermaid_text(arrow.label)), arrow.to);
  }
  for (std::size_t i = 0; i < picture.boxes.size(); ++i) {
    const bool is_subject = picture.boxes[i].mark == Picture::Mark::subject;
    if (is_subject) out += fmt::format("  style n{} stroke:#e5484d,stroke-width:4px\n", i);
    if (is_marked(i) && !is_subject) out += fmt::format("  style n{} stroke:#e08a00,stroke-width:2px\n", i);
  }
  return out + "```\n\n";
}

std::string sentence(std::string_view text) { return markdown_prose(shortened(text, longest_sentence)); }

}  // namespace

std::string markdown_finding(const Finding& finding, bool with_picture) {
  static constexpr std::array badges{"🔵", "🟠", "🔴"};
  std::string out = fmt::format("{} **{}** {}: {}\n\n", badges.at(static_cast<std::size_t>(finding.severity)),
                                finding.severity, markdown_code(finding.rule), sentence(finding.message));
  std::string items;
  if (points_at_source(finding)) {
    const Source& source = *finding.source;
    items += "- From " + markdown_code(fmt::format("{}:{}", source.path, source.line));
    items += source.code.empty() ? "\n" : fmt::format(": {}\n", markdown_code(source.code));
  }
  if (const std::string place = place_with_line(finding); !place.empty()) {
    items += fmt::format("- At {}\n", sentence(place));
  }
  for (const std::string& note : notes_of(finding)) items += fmt::format("- Note: {}\n", sentence(note));
  if (!finding.help.empty()) items += fmt::format("- **Help:** {}\n", sentence(finding.help));
  if (finding.fix) {
    items += fmt::format("- {}: {}\n", finding.fix->is_safe ? "Fix" : "Unsafe fix", sentence(finding.fix->title));
  }
  if (!items.empty()) out += items + '\n';
  if (with_picture && !finding.picture.boxes.empty()) out += mermaid(finding.picture);
  return out;
}

}  // namespace onnxlint::reporters
