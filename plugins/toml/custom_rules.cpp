#include "plugins/toml/custom_rules.h"

#include <cctype>
#include <deque>

#include "linter/config/read_config.h"
#include "plugins/hosted_rule.h"
#include "plugins/toml/match.h"
#include "plugins/toml/message.h"
#include "plugins/toml/policy.h"

namespace onnxlint::plugins {
namespace {

using namespace custom;  // NOLINT(*-using-namespace): this file is its front door.
using toml_values::fail;
using toml_values::parsed;

const Names rule_keys{"id",   "severity", "category", "default", "message",     "notes",
                      "help", "summary",  "why",      "match",   "match-value", "policy"};

// One of the first three is set.
struct Behaviour {
  Test<const Node*> node_match;
  Test<const Value*> value_match;
  std::vector<Policy> policies;
  Message message;
  std::vector<Message> notes;
  Message help;
};

struct CustomRule : HostedRule {
  CustomRule(RuleDescription description, std::string_view file, Behaviour what)
      : HostedRule(std::move(description), file), behaviour(std::move(what)) {}

  Behaviour behaviour;
};

struct CustomRules : Plugin {
  std::deque<CustomRule> owned;
};

void advise(Report& report, const Behaviour& behaviour, std::span<const Capture> captures, Context& context) {
  for (const Message& note : behaviour.notes) report.note("{}", note.render(captures, context));
  report.help("{}", behaviour.help.render(captures, context));
}

void check_policies(const Behaviour& behaviour, Evaluation& evaluation) {
  Context& context = evaluation.context;
  std::vector<Violation> violations;
  for (const Policy& policy : behaviour.policies) policy(evaluation, violations);
  const std::string headline = behaviour.message.render({}, context);
  for (const Violation& violation : violations) {
    Report report = context.report(violation.site, "{}{}{}", headline, headline.empty() ? "" : ": ", violation.seen);
    report.subject(violation.subject);
    if (!violation.note.empty()) report.note("{}", violation.note);
    advise(report, behaviour, {}, context);
  }
}

// It walks the model itself, so that what nested matches have learnt is kept from node to node.
void check(const Model& model, Context& context) {
  const Behaviour& behaviour = static_cast<const CustomRule&>(context.rule()).behaviour;
  Evaluation evaluation{.context = context};
  const auto report_if = [&](Verdict verdict, const Site& site, const Part& part) {
    if (verdict.truth != Truth::yes) return;
    verdict.captures.push_back({0, part});
    Report report = context.report(site, "{}", behaviour.message.render(verdict.captures, context));
    advise(report, behaviour, verdict.captures, context);
  };
  for (const Graph* graph : model.graphs) {
    for (const Node& node : behaviour.node_match ? graph->nodes : graph->nodes.first(0)) {
      model.progress->reach(node);
      report_if(behaviour.node_match(&node, evaluation), node, {.node = &node});
    }
    for (const Value* value : behaviour.value_match ? graph->values : graph->values.first(0)) {
      if (value->is_defined()) report_if(behaviour.value_match(value, evaluation), *value, {.value = value});
    }
  }
  check_policies(behaviour, evaluation);
}

// Reads the one key that says what to find. Returns what a message may quote.
std::vector<CaptureName> read_condition(const Entry& table, Behaviour& behaviour) {
  std::vector<CaptureName> names;
  bool has_one = false;
  for (const Entry& entry : table.table()) {
    if (std::ranges::count(rule_keys, entry.name()) == 0) fail_unknown_key(entry, rule_keys);
    if (entry.name() != "policy" && !entry.name().starts_with("match")) continue;
    if (std::exchange(has_one, true))
      fail(entry.key->source(), "a rule has just one of `match`, `match-value` and `policy`");
    if (entry.name() == "policy") {
      behaviour.policies = read_policies(entry);
    } else if (entry.name() == "match") {
      names.push_back({"node", true});
      behaviour.node_match = read_node_match(entry, names);
    } else {
      names.push_back({"value", false});
      behaviour.value_match = read_value_match(entry, names);
    }
  }
  if (!has_one) fail(table.node->source(), "this `[[custom]]` needs a `match`, a `match-value` or a `policy`");
  return names;
}

std::string as_sentence(std::string text) {
  if (text.empty()) return text;
  text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text.ends_with('.') ? text : text + '.';
}

void read_rule(const Entry& table, CustomRules& rules) {
  Behaviour behaviour;
  RuleDescription description;
  const std::vector<CaptureName> names = read_condition(table, behaviour);
  const auto read_message = [&](const Entry& entry) {
    return parsed(entry, [&](std::string_view text) { return Message(text, names); });
  };
  for (const Entry& entry : table.table()) {
    const std::string_view key = entry.name();
    if (key == "id") {
      parsed(entry, [](std::string_view id) { check_vendor_name("rule id", id); });
      description.id = entry.string();
      if (std::ranges::count(rules.rules, description.id, &Rule::id) > 0) {
        fail(entry.node->source(), fmt::format("there is a rule {} already", quote(description.id)));
      }
    }
    if (key == "severity") description.severity = parsed(entry, parse_rule_severity);
    if (key == "category") description.category = parsed(entry, parse_plugin_category);
    if (key == "default") description.on_by_default = entry.boolean();
    if (key == "summary") description.summary = entry.string();
    if (key == "why") description.why = entry.string();
    if (key == "message") behaviour.message = read_message(entry);
    if (key == "help") behaviour.help = read_message(entry);
    if (key == "notes")
      std::ranges::transform(entry.string_or_list(), std::back_inserter(behaviour.notes), read_message);
  }
  if (description.id.empty()) fail(table.node->source(), "this `[[custom]]` needs an `id`, such as \"acme/no-loops\"");
  if (behaviour.policies.empty() && behaviour.message.outline().empty()) {
    fail(table.node->source(), "this `[[custom]]` needs a `message`");
  }
  if (description.summary.empty()) description.summary = as_sentence(behaviour.message.outline());
  if (description.summary.empty()) description.summary = "The model breaks a policy.";
  description.remedy = as_sentence(behaviour.help.outline());

  CustomRule& rule = rules.owned.emplace_back(std::move(description), rules.name, std::move(behaviour));
  rule.check_model = check;
  rules.rules.push_back(&rule);
}

}  // namespace

std::unique_ptr<Plugin> read_custom_rules(const ConfigFile& file) {
  auto rules = std::make_unique<CustomRules>();
  rules->name = file.name();
  for (const Entry& entry : file.top().table()) {
    if (entry.name() != "custom") continue;
    for (const Entry& table : entry.repeated_tables()) read_rule(table, *rules);
  }
  return rules;
}

std::unique_ptr<Plugin> load_toml_plugin(const ConfigFile& file) {
  for (const Entry& entry : file.top().table()) {
    if (entry.name() == "custom") continue;
    fail(entry.key->source(), fmt::format("a plugin holds only `[[custom]]` tables, not {}; a whole configuration is "
                                          "read with `--config`",
                                          quote(entry.name())));
  }
  return read_custom_rules(file);
}

}  // namespace onnxlint::plugins
