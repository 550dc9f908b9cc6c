#include <fmt/format.h>

#include <array>

#include "linter/config/config.h"
#include "linter/targets/find_target.h"
#include "linter/text/formatting.h"
#include "linter/text/mapped.h"
#include "reporters/schemas/parts.h"
#include "reporters/schemas/schemas.h"

namespace onnxlint::schemas {
namespace {

// The schema cannot know every plugin that a configuration may load.
constexpr const char* plugin_rule = "^[a-z0-9_-]+/[a-z0-9_-]+$";
constexpr const char* plugin_vendor = R"(^[a-z0-9_-]+/\*$)";

Json amount() { return with(number(), "minimum", 0); }
Json by_default(Json schema, Json value) { return with(std::move(schema), "default", std::move(value)); }

Key option_key(const OptionSpec* option) {
  const std::array types{boolean(), whole_number(), number(), text(), list_of(text())};
  static_assert(std::tuple_size_v<decltype(types)> == std::variant_size_v<OptionValue>);
  Json initial = std::visit([](const auto& value) { return Json(value); }, option->default_value);
  return {option->name, by_default(types.at(option->default_value.index()), std::move(initial)), option->help};
}

Json rule_tables(const Catalogue& catalogue) {
  const auto rule_key = [&](const Rule* rule) {
    std::vector<Key> keys = mapped(rule->options, option_key);
    keys.push_back({"severity", catalogue.is_always_on(*rule) ? choice({in_words(rule->severity)}) : severities(),
                    "The severity of all the rule's findings."});
    return Key{rule->id, table(keys), rule->manual.summary};
  };
  return with(table(mapped(catalogue.rules, rule_key)), "patternProperties",
              with({}, plugin_rule, record({{"severity", severities()}})));
}

template <class Test>
Names ids_of(const Catalogue& catalogue, const Test& is_wanted) {
  Names ids;
  for (const Rule* rule : catalogue.rules) {
    if (is_wanted(*rule)) ids.push_back(rule->id);
  }
  return ids;
}

Json selector(const Catalogue& catalogue) {
  return any_of({choice({"all", "default"}), choice(category_names()),
                 choice(ids_of(catalogue, [&](const Rule& rule) { return !catalogue.is_always_on(rule); })),
                 text_like(plugin_rule), text_like(plugin_vendor)});
}

Json target() {
  const Names names = built_in_target_names();
  return any_of(
      {choice(names), text_like(fmt::format("^({}):.", separated(names, "|"))), text_like(R"(\.toml(:.+)?$)")});
}

// What both the top of the file and a `[[model]]` take.
std::vector<Key> settings_and(const Catalogue& catalogue, std::vector<Key> keys) {
  const Json always_on = choice(ids_of(catalogue, [&](const Rule& rule) { return catalogue.is_always_on(rule); }));
  const Limits usual;
  keys.insert(
      keys.end(),
      {{"select", list_of(any_of({defined("selector"), always_on})), "The rules to run."},
       {"ignore", list_of(defined("selector")), "The rules not to run."},
       {"fail-on", by_default(any_of({severities(), choice({"never"})}), "warning"),
        "The least severity that fails a run."},
       {"time-limit", by_default(amount(), usual.seconds), "Seconds for one file; 0 for no limit."},
       {"memory-limit", by_default(whole_number(), usual.mebibytes), "MiB for one file; 0 for no limit."},
       {"rules", defined("rules"), "The severity and the options of each rule."},
       {"targets", list_of(target()), "The runtimes, as NAME[:VERSION], or the profiles that models must run on."},
       {"skip-weights", by_default(boolean(), false), "Whether to leave out the checks that read every weight."},
       {"source-roots", list_of(text()), "Where the exporting code lies."}});
  return keys;
}

Json model_table(const Catalogue& catalogue) {
  const Json values = any_of({with(list_of(text()), "uniqueItems", true), map_of(text())});
  const Json sizes = table({{"min", whole_number()}, {"max", whole_number()}, {"step", whole_number(1)}});
  const Json budget =
      table({{"flops", amount(), "The most floating-point operations of one call."},
             {"activation-mib", amount(), "The most MiB that activations take at once."},
             {"accelerated", with(amount(), "maximum", 1), "The least share that must stay on the accelerator."}});
  return table(
      settings_and(
          catalogue,
          {{"path", one_or_list_of(text()), "The patterns of the models that this table applies to."},
           {"inputs", values, "The inputs, as a list of names or a table of types such as \"float[batch,3]\"."},
           {"outputs", values, "The outputs, as a list of names or a table of types such as \"float[batch,3]\"."},
           {"dims", map_of(any_of({whole_number(), sizes})), "The sizes of each named dimension that must run."},
           {"ranges", map_of(table({{"min", number()}, {"max", number()}})), "What each input holds."},
           {"budget", with(budget, "minProperties", 1), "What the model may cost at the largest `dims`."}}),
      {"path"});
}

Json allow_table(const Catalogue& catalogue) {
  const Names ids = ids_of(catalogue, [&](const Rule& rule) { return &rule != catalogue.incomplete_analysis; });
  return table({{"rule", any_of({choice(ids), text_like(plugin_rule)}), "The rule whose findings are accepted."},
                {"reason", text_like(R"(\S)"), "Why the finding is fine, for the next reader."},
                {"path", one_or_list_of(text()), "The patterns of the models that this applies to."},
                {"subject", one_or_list_of(text()), "Patterns for the finding's subject, node or value."},
                {"expires", with(text(), "format", "date"), "The last day on which it holds, in UTC, without quotes."}},
               {"rule", "reason"});
}

Json operator_table() {
  return table({{"name", text(), "With its domain, as in \"com.acme.TilePool\"."},
                {"since", whole_number(1), "The version of the domain that brought this form."},
                {"version", whole_number(1), "The newest version of the domain that you know."},
                {"types", map_of(one_or_list_of(text())), "What each type variable may be."},
                {"inputs", one_or_list_of(text()), "Such as \"X: T[N, C]\"."},
                {"outputs", one_or_list_of(text()), "Such as \"Y: T[N, 2 * C]\"."},
                {"attributes", one_or_list_of(text()), "Such as \"tile: int = 2\"."}},
               {"name"});
}

}  // namespace

std::string config_schema(const Catalogue& catalogue) {
  const Json top = table(settings_and(
      catalogue, {{"include", list_of(text()), "Further files that a folder yields."},
                  {"exclude", list_of(text()), "Files and folders that a search leaves out."},
                  {"baseline", text(), "The file of recorded findings."},
                  {"plugins", list_of(text()), "Plugins to load, by path or by installed name."},
                  {"model", list_of(model_table(catalogue)), "Contracts and settings for some of the models."},
                  {"allow", list_of(allow_table(catalogue)), "Findings that are accepted."},
                  {"custom", list_of(defined("custom")), "Rules without code."},
                  {"operator", list_of(operator_table()), "Custom operators."}}));
  std::vector<Key> definitions = custom_rule_definitions();
  definitions.insert(definitions.begin(), {{"selector", selector(catalogue)}, {"rules", rule_tables(catalogue)}});
  return document("onnxlint configuration", top, definitions);
}

}  // namespace onnxlint::schemas
