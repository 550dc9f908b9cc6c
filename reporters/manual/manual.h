#pragma once

// The rules' manual in each of its forms. All of it comes from `Rule::manual` and `Rule::options`.

#include <span>
#include <string>

#include "linter/engine/rule.h"

namespace onnxlint::reporters {

/// A rule's page for a terminal, wrapped to 80 columns.
std::string explain(const Rule& rule, bool colour);
/// A line for each rule, under the heading of its category.
std::string rule_table(std::span<const Rule* const> rules);
/// A JSON array with all that is known of each rule.
std::string rule_json(std::span<const Rule* const> rules);
/// The whole of docs/rules.md.
std::string rule_reference(std::span<const Rule* const> rules);
/// A rule's page as reports hold it, which leaves out the life cycle: in plain text, and in Markdown without a title.
std::string rule_text(const Rule& rule);
std::string rule_markdown(const Rule& rule);

}  // namespace onnxlint::reporters
