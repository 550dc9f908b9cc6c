#include "plugins/toml/custom_rules.h"

#include <cctype>
#include <deque>

#include "linter/config/read_config.h"
#include "linter/engine/context.h"
#include "linter/engine/range_premises.h"
#include "plugins/hosted_rule.h"
#include "plugins/toml/fix.h"
#include "plugins/toml/match.h"
#include "plugins/toml/message.h"
#include "plugins/toml/operators.h"
#include "plugins/toml/pattern_condition.h"
#include "plugins/toml/policy.h"

namespace onnxlint::plugins {
namespace {

using namespace custom;  // NOLINT(*-using-namespace): this file is its front door.
using toml_values::fail;
using toml_values::parsed;

const Names rule_keys{"id",     "severity", "category", "default",   "stability", "message",
                      "notes",  "help",     "summary",  "why",       "match",     "match-value",
                      "policy", "pattern",  "where",    "exclusive", "fix"};

// It has a `match`, a `pattern` or policies.
struct Behaviour {
  std::optional<PatternCondition> pattern;
  std::optional<CustomFix> fix;
  Term match{.operation = Operation::both};
  bool matches_nodes = false;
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

// The `op` that a match asks of the node itself, or else a condition that always holds.
Term operator_test(const Term& match) {
  if (match.name == "op") return match;
  const auto found = std::ranges::find(match.operands, "op", &Term::name);
  return match.operation == Operation::both && found != match.operands.end() ? *found
                                                                             : Term{.operation = Operation::both};
}

// It walks the model itself, so that what nested matches have learnt is kept from node to node.
void check(const Model& model, Context& context) {
  const Behaviour& behaviour = static_cast<const CustomRule&>(context.rule()).behaviour;
  state_premises(context.analyses(), context.settings());
  conditions::Evaluator evaluator(context.analyses());
  const auto advise = [&](Report report, const Datum& subject) {
    for (const Message& note : behaviour.notes) report.note("{}", note.render(subject, evaluator));
    report.help("{}", behaviour.help.render(subject, evaluator));
    if (behaviour.fix) behaviour.fix->offer(context, report, subject, evaluator);
  };
  const auto visit = [&](const auto& part) {
    const Datum subject = datum_of(&part);
    const bool holds = behaviour.pattern ? behaviour.pattern->holds(*subject.node, evaluator, context.analyses())
                                         : evaluator.holds(behaviour.match, subject) == true;
    if (!holds) return;
    advise(context.report(part, "{}", behaviour.message.render(subject, evaluator)), subject);
  };
  if (!behaviour.policies.empty()) {
    std::vector<Violation> violations;
    for (const Policy& policy : behaviour.policies) policy(context.analyses(), violations);
    const std::string headline = behaviour.message.render({}, evaluator);
    for (const Violation& violation : violations) {
      Report report = context.report(violation.site, "{}{}{}", headline, headline.empty() ? "" : ": ", violation.seen);
      if (!violation.note.empty()) report.note("{}", violation.note);
      advise(report.subject(violation.subject), {});
    }
    return;
  }
  const Term wanted = operator_test(behaviour.match);
  std::vector<conditions::Truth> is_wanted(model.operators.size());
  for (const Graph* graph : model.graphs) {
    for (const Node& node : behaviour.matches_nodes ? graph->nodes : graph->nodes.first(0)) {
      model.progress->reach(node);
      conditions::Truth& wants_it = is_wanted[node.op->id];
      if (!wants_it) wants_it = evaluator.holds(wanted, datum_of(&node));
      if (*wants_it) visit(node);
    }
    for (const Value* value : behaviour.matches_nodes ? graph->values.first(0) : graph->values) {
      if (value->is_defined()) visit(*value);
    }
  }
}

// Reads the one key that says what to find. Returns what a message may quote.
std::vector<CaptureName> read_condition(const Entry& table, Behaviour& behaviour) {
  std::vector<CaptureName> names;
  bool has_one = false;
  for (const Entry& entry : table.table()) {
    if (std::ranges::count(rule_keys, entry.name()) == 0) entry.fail_unknown("key", rule_keys);
    if (entry.name() != "policy" && entry.name() != "pattern" && !entry.name().starts_with("match")) continue;
    if (std::exchange(has_one, true))
      fail(entry.key->source(), "a rule has just one of `match`, `match-value`, `pattern` and `policy`");
    if (entry.name() == "policy") {
      behaviour.policies = read_policies(entry);
    } else if (entry.name() == "pattern") {
      behaviour.matches_nodes = true;
      behaviour.pattern.emplace(entry, table, names);
    } else {
      behaviour.matches_nodes = entry.name() == "match";
      names.push_back({behaviour.matches_nodes ? "node" : "value", behaviour.matches_nodes});
      behaviour.match = read_match(entry, names);
    }
  }
  if (!has_one)
    fail(table.node->source(), "this `[[custom]]` needs a `match`, a `match-value`, a `pattern` or a `policy`");
  return names;
}

Stability parse_stability(std::string_view name) {
  constexpr std::array all{Stability::stable, Stability::preview};
  return find_named("stability", name, all, [](Stability stability) { return in_words(stability); });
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
  const auto parse_message = [&](std::string_view text) { return Message(text, names); };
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
    if (key == "stability") description.stability = parsed(entry, parse_stability);
    if (key == "summary") description.summary = entry.string();
    if (key == "why") description.why = entry.string();
    if (key == "message") behaviour.message = parsed(entry, parse_message);
    if (key == "help") behaviour.help = parsed(entry, parse_message);
    if (key == "notes") behaviour.notes = toml_values::parsed_each(entry.string_or_list(), parse_message);
    if (key == "fix") description.fix = behaviour.fix.emplace(entry, names).manual();
    if ((key == "where" || key == "exclusive") && !behaviour.pattern) {
      fail(entry.key->source(), fmt::format("{} belongs to a `pattern`", quote(key)));
    }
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
    if (entry.name() == "operator") declare_operators(entry, rules->declared);
    if (entry.name() != "custom") continue;
    for (const Entry& table : entry.repeated_tables()) read_rule(table, *rules);
  }
  return rules;
}

std::unique_ptr<Plugin> load_toml_plugin(const ConfigFile& file) {
  for (const Entry& entry : file.top().table()) {
    if (entry.name() == "custom" || entry.name() == "operator") continue;
    fail(entry.key->source(),
         fmt::format("a plugin holds only `[[custom]]` and `[[operator]]` tables, not {}; a whole configuration is "
                     "read with `--config`",
                     quote(entry.name())));
  }
  return read_custom_rules(file);
}

}  // namespace onnxlint::plugins
