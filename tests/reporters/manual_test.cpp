#include "reporters/manual/manual.h"

#include <catch2/catch_test_macros.hpp>

#include "tests/reporters/sample_run.h"

namespace onnxlint::reporters {
namespace {

const Option<std::vector<std::string>> names{
    "names", {"a", "b"}, "The inputs that may stay unused, because old clients still send them."};
const Option<std::string> mode{"mode", "strict", "How hard to look."};

const Rule full_rule{
    .id = "dead-node",
    .category = Category::waste,
    .severity = Severity::warning,
    .manual = {.summary = "A node | branch that reaches no output.",
               .why = "It costs time.\nIt costs space.",
               .remedy = "Nothing else helps as much, so before you export it again do call `model.eval( )` on it.",
               .example = "\n    g () => () {\n      y = Relu(x)\n    }\n  "},
    .options = {&names, &mode},
};

const Rule bare_rule{.id = "acme/odd",
                     .category = Category::file,
                     .severity = Severity::note,
                     .stability = Stability::preview,
                     .manual = {.summary = "Odd."}};

const std::vector<const Rule*> both_rules{&full_rule, &bare_rule};

}  // namespace

TEST_CASE("explain wraps prose, but never code") {
  CHECK(explain(full_rule, false) == R"(dead-node
  A node | branch that reaches no output.
  Category `waste`; severity `warning`; on by default. It is stable.

Why it matters
  It costs time.

  It costs space.

What to do
  Nothing else helps as much, so before you export it again do call
  `model.eval( )` on it.

Example
  g () => () {
    y = Relu(x)
  }

Options
  Set these under `[rules.dead-node]`; the defaults are shown.

  - `names = ["a", "b"]`: The inputs that may stay unused, because old clients
    still send them.
  - `mode = "strict"`: How hard to look.
)");
  CHECK(explain(full_rule, true) != explain(full_rule, false));
  CHECK(without_colour(explain(full_rule, true)) == explain(full_rule, false));
}

TEST_CASE("explain and the JSON give the life cycle, which reports leave out") {
  CHECK(explain(bare_rule, false).find("It is in preview") != std::string::npos);
  CHECK(rule_json(both_rules).find("\"default\": false,\n    \"stability\": \"preview\"") != std::string::npos);
  CHECK((rule_text(full_rule) + rule_markdown(full_rule)).find("stable") == std::string::npos);
}

TEST_CASE("the rule table is aligned and grouped by category") {
  CHECK(rule_table(both_rules) ==
        "file\n"
        "  acme/odd   note     preview  (off by default) Odd.\n"
        "\n"
        "waste\n"
        "  dead-node  warning  stable   A node | branch that reaches no output.\n");
}

TEST_CASE("the rule reference links its index to a page for each rule") {
  const std::string reference = rule_reference(both_rules);
  CHECK(reference.starts_with("<!-- `onnxlint rules --format markdown` generates"));
  for (const char* part : {
           "| file | [`acme/odd`](#acmeodd) | note, off by default | preview | Odd. |\n| waste ",
           "| waste | [`dead-node`](#dead-node) | warning | stable | A node \\| branch that reaches no output. |\n",
           "### acme/odd\n\nOdd.\n\nCategory `file`; severity `note`; off by default.\n\n## ",
           "**Why it matters**\n\nIt costs time.\n\nIt costs space.\n",
           "```text\ng () => () {\n  y = Relu(x)\n}\n```\n",
           "send them.\n- `mode = \"strict\"`: How hard to look.\n",
       }) {
    CAPTURE(part);
    CHECK(reference.find(part) != std::string::npos);
  }
}

}  // namespace onnxlint::reporters
