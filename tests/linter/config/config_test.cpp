#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>

#include "linter/config/read_config.h"
#include "linter/text/formatting.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

const Option<bool> strict("strict", false, "");
const Option<std::int64_t> least("least", 4, "");
const Option<std::string> prefix("prefix", "", "");
const Option<std::vector<std::string>> names("names", {}, "");

const Rule unreadable_rule{.id = "unreadable", .category = Category::file, .severity = Severity::error};
const Rule incomplete{.id = "incomplete", .category = Category::file, .severity = Severity::error};
const Rule unused{.id = "unused", .category = Category::interface, .options = {&strict, &least, &prefix, &names}};
const Rule dead{.id = "dead", .category = Category::waste};
const Rule idle{.id = "idle", .category = Category::waste, .on_by_default = false};
const Rule fresh{.id = "fresh", .category = Category::waste, .stability = Stability::preview};
constexpr std::array sample_rules{&unreadable_rule, &incomplete, &unused, &dead, &idle, &fresh};
const Catalogue catalogue{sample_rules, &unreadable_rule, &incomplete};

Config config_of(std::string_view text) {
  return read_config(ConfigFile::parse(text, "c.toml", "/p").value(), catalogue);
}

// The flags are written as a second configuration.
std::string rules_on(std::string_view text, std::string_view flags = "") {
  std::vector<std::string_view> ids;
  for (const RuleSettings& on :
       plan_for("/p/a.onnx", config_of(text), config_of(flags).base, catalogue).settings.rules) {
    if (!catalogue.is_always_on(*on.rule)) ids.push_back(on.rule->id);
  }
  return separated(ids, " ");
}

std::string complaint_about(std::string_view text) {
  try {
    config_of(text);
  } catch (const UserError& error) {
    return error.what();
  }
  return "accepted";
}

TEST_CASE("the more specific of select and ignore wins") {
  CHECK(rules_on("") == "unused dead");
  CHECK(rules_on("select = ['all']") == "unused dead idle");
  CHECK(rules_on("select = ['waste']") == "dead idle");
  CHECK(rules_on("select = ['default', 'idle']\nignore = ['dead']") == "unused idle");
  CHECK(rules_on("select = ['default', 'dead']\nignore = ['waste']") == "unused dead");
  CHECK(rules_on("select = ['all']\nignore = ['default']") == "idle");
  CHECK(rules_on("select = ['dead']\nignore = ['dead']").empty());
  CHECK(rules_on("ignore = ['waste']") == "unused");
}

TEST_CASE("flags override the configuration's selection") {
  CHECK(rules_on("select = ['all']", "select = ['dead']") == "dead");
  CHECK(rules_on("ignore = ['dead']", "select = ['dead']") == "dead");
  CHECK(rules_on("ignore = ['dead']", "select = ['waste']") == "idle");
  CHECK(rules_on("select = ['dead', 'unused']", "ignore = ['waste']") == "unused");
  CHECK(rules_on("ignore = ['dead']", "ignore = ['unused']").empty());
}

TEST_CASE("only its id selects a rule that is in preview") {
  CHECK(rules_on("select = ['all', 'default', 'waste']") == "unused dead idle");
  CHECK(rules_on("rules.fresh.severity = 'error'") == "unused dead");
  CHECK(rules_on("select = ['default', 'fresh']") == "unused dead fresh");
  CHECK(rules_on("[[model]]\npath = 'a.onnx'\nselect = ['fresh']") == "fresh");
  CHECK(rules_on("select = ['fresh']", "select = ['waste']") == "dead idle");
}

TEST_CASE("a rule that is in preview is ignored like any other that is off by default") {
  CHECK(rules_on("select = ['fresh']\nignore = ['waste']") == "fresh");
  CHECK(rules_on("select = ['fresh']", "ignore = ['default']") == "fresh");
  CHECK(rules_on("select = ['fresh']", "ignore = ['waste']").empty());
}

TEST_CASE("the rules that say a file was not checked stay on") {
  CHECK(plan_for("/p/a.onnx", config_of("ignore = ['all', 'file']"), {}, catalogue).settings.rules.size() == 2);
}

TEST_CASE("each matching model entry is laid over those before it") {
  const Config config = config_of(R"(
    select = ["unused"]
    time-limit = 2.5
    rules.unused = { severity = "note", least = 1, strict = true, names = ["a", "b"] }
    [[model]]
    path = "m/*"
    fail-on = "never"
    memory-limit = 7
    inputs = { z = "float[n,3]", "a.1" = "int64[]" }
    outputs = ["y"]
    rules.unused = { least = 2, prefix = "p" }
    [[model]]
    path = ["other", "m/b.onnx"]
    outputs = []
  )");
  const FilePlan plan = plan_for("/p/m/b.onnx", config, {.memory_limit = 9}, catalogue);
  const RuleSettings& rule = plan.settings.rules.back();
  CHECK(rule.severity == Severity::note);
  const std::map<const OptionSpec*, OptionValue> options{
      {&strict, true}, {&least, 2}, {&prefix, "p"}, {&names, std::vector<std::string>{"a", "b"}}};
  CHECK((rule.options == options));
  CHECK_FALSE(plan.fail_on.fails(Severity::error));
  CHECK(plan.limits.seconds == 2.5);
  CHECK(plan.limits.mebibytes == 9);
  CHECK(plan.settings.contract.inputs.value().at(0).type.value().text == "float[n,3]");
  CHECK(plan.settings.contract.inputs.value().at(1).name == "a.1");
  CHECK(plan.settings.contract.outputs.value().empty());

  const FilePlan outside = plan_for("/p/b.onnx", config, {}, catalogue);
  CHECK(outside.fail_on.fails(Severity::warning));
  CHECK_FALSE(outside.settings.contract.inputs);
}

TEST_CASE("an allow entry matches the subject, the node or the value") {
  const Allow allow = config_of("allow = [{rule = 'dead', subject = '/head/*', reason = 'r'}]").allows.at(0);
  CHECK(allow.accepts({.rule = "dead", .subject = "/head/a"}));
  CHECK(allow.accepts({.rule = "dead", .location = {.node = "/head/a"}}));
  CHECK(allow.accepts({.rule = "dead", .location = {.value = "/head/a"}}));
  CHECK_FALSE(allow.accepts({.rule = "dead", .subject = "/body/a"}));
  CHECK_FALSE(allow.accepts({.rule = "idle", .subject = "/head/a"}));
}

TEST_CASE("a bad configuration gets its place and its cause") {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"\nfail_on = 'note'", "2:1: unknown key `fail_on`; did you mean `fail-on`?"},
      {"select = ['dead', 'unsued']", "1:19: unknown rule or category `unsued`; did you mean `unused`?"},
      {"select = 'dead'", "1:10: `select` must be a list of strings, not the string `dead`"},
      {"exclude = [1]", "1:12: each item of `exclude` must be a string, not the number 1"},
      {"exclude = ['']", "1:12: a path pattern cannot be empty"},
      {"fail-on = 'warnings'", "1:11: unknown level `warnings`; did you mean `warning`?"},
      {"time-limit = -1", "1:14: `time-limit` must be a number from 0 up, not the number -1"},
      {"time-limit = nan", "1:14: `time-limit` must be a number from 0 up"},
      {"memory-limit = 1.5", "1:16: `memory-limit` must be a whole number from 0 up, not the number 1.5"},
      {"ignore = ['unreadable']", "1:11: `unreadable` cannot be ignored"},
      {"inputs = ['x']", "1:1: unknown key `inputs`; it belongs in a `[[model]]`"},
      {"[rules.daed]", "1:8: unknown rule `daed`; did you mean `dead`?"},
      {"[rules]\ndead = 'error'", "2:8: `dead` must be a table such as"},
      {"[rules.dead]\nselect = []", "2:1: unknown key `select`; it belongs at the top"},
      {"[rules.dead]\nseverity = 'off'", "2:12: unknown severity `off`; to turn a rule off, list it in `ignore`"},
      {"[rules.unreadable]\nseverity = 'note'", "2:12: `unreadable` is always an error"},
      {"[rules.unused]\nlest = 1", "2:1: unknown key `lest`; did you mean `least`?"},
      {"[rules.unused]\nleast = -1", "2:9: `least` must be a whole number from 0 up"},
      {"[rules.unused]\nstrict = 1", "2:10: `strict` must be `true` or `false`"},
      {"[model]\npath = 'a'", "1:2: write `[[model]]`, with double brackets"},
      {"\n[[model]]\ninputs = ['x']", "2:1: this `[[model]]` needs a `path`"},
      {"[[model]]\ninputs = ['x', 'x']", "2:16: `x` is listed twice"},
      {"[[model]]\ninputs = {x = 'flaot[1]'}", "2:15: `flaot[1]` is not a type"},
      {"[[model]]\ninputs = {input.1 = 'float[1]'}", "2:11: a name with a dot needs quotes: `\"input.1\"`"},
      {"[[model]]\npath = \"m\\fusion.onnx\"", "2:8: the path has an escape"},
      {"[[allow]]\nreason = 'r'", "1:1: this `[[allow]]` needs a `rule`"},
      {"[[allow]]\nrule = 'dead'\nreason = ' '", "1:1: this `[[allow]]` needs a `reason`"},
      {"[[allow]]\npath = []", "2:8: `path` is an empty list"},
      {"[[allow]]\nrule = 'incomplete'", "2:8: an analysis that did not finish cannot be allowed"},
  };
  for (const auto& [text, complaint] : cases) {
    const std::string expected = fmt::format("c.toml:{}", complaint);
    CHECK(complaint_about(text).substr(0, expected.size()) == expected);
  }
}

TEST_CASE("common slips in TOML get a hint") {
  CHECK(complaint_about("\n\nfail-on = note").starts_with("c.toml:3:"));
  CHECK(complaint_about("fail-on = note").ends_with("text needs quotes"));
  CHECK(complaint_about("fail-on = “note”").ends_with("not curly ones"));
  CHECK(complaint_about(R"(exclude = ["m\detector"])").ends_with("in single quotes"));
  CHECK(complaint_about("# caf\xe9\n").ends_with("save it in that encoding"));
}

}  // namespace
}  // namespace onnxlint
