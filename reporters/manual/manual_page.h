#pragma once

// What a rule's page holds, whatever its form.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "linter/engine/rule.h"

namespace onnxlint::reporters {

struct ManualSection {
  std::string_view title;
  std::string text;  ///< Markdown with a paragraph or a list item on each line, or else code.
  bool is_code = false;
};

/// What follows the summary. A section with nothing to say is left out.
std::vector<ManualSection> manual_sections(const Rule& rule);
/// "Category `waste`; severity `note`; on by default."
std::string manual_facts(const Rule& rule);
/// The example without blank lines at either end or a common indent.
std::string manual_example(const Rule& rule);

/// Markdown that has a paragraph or list item on each line, with a blank line before each paragraph and each list.
std::string spaced_paragraphs(std::string_view text);
/// The rules of each category that has any, in the order of `Category`.
std::vector<std::vector<const Rule*>> by_category(std::span<const Rule* const> rules);

}  // namespace onnxlint::reporters
