// The functions of the table through which a rule reads its options and its match, and reports.

#include "plugins/hosted_rule.h"
#include "plugins/native/callback.h"

namespace onnxlint::plugins::native {
namespace {

const OptionValue& option_named(const Context& context, std::string_view name) {
  const Rule& rule = context.rule();
  const auto spec = std::ranges::find(rule.options, name, &OptionSpec::name);
  if (spec == rule.options.end()) {
    throw std::runtime_error(fmt::format("it read the option {}, which the rule does not list", quote(name)));
  }
  return value_of(**spec, context);
}

OnnxlintOptionValue lend_option(OnnxlintContext* context, std::string_view name) {
  const auto lend_value = [&]<class T>(const T& value) -> OnnxlintOptionValue {
    if constexpr (std::is_integral_v<T>) {
      return {.type = std::is_same_v<T, bool> ? ONNXLINT_OPTION_BOOLEAN : ONNXLINT_OPTION_INTEGER, .integer = value};
    } else if constexpr (std::is_same_v<T, double>) {
      return {.type = ONNXLINT_OPTION_REAL, .real = value};
    } else if constexpr (std::is_same_v<T, std::string>) {
      const auto& texts = context->text_lists.emplace_front(1, value.c_str());
      return {.type = ONNXLINT_OPTION_STRING, .texts = texts.data(), .text_count = 1};
    } else {
      auto& texts = context->text_lists.emplace_front();
      for (const std::string& text : value) texts.push_back(text.c_str());
      return {.type = ONNXLINT_OPTION_STRINGS, .texts = texts.data(), .text_count = texts.size()};
    }
  };
  return std::visit(lend_value, option_named(rule_of(context), name));
}

Site site_of(const Model& model, const Graph* graph, const Node* node, const Value* value) {
  if (value) return *value;
  if (node) return *node;
  return graph ? Site(*graph) : Site(model);
}

Report& report_at(OnnxlintReport* report) { return *reinterpret_cast<Report*>(report); }

const Match& match_of(const OnnxlintContext* context) { return only_in(context->match, "rules with a pattern"); }

const Match::Capture& capture_named(const OnnxlintContext* context, std::string_view name, bool is_node) {
  const Match& match = match_of(context);
  const std::vector<GraphPattern::Slot>& slots =
      static_cast<const HostedRule&>(rule_of(context).rule()).pattern->slots();
  const auto slot = std::ranges::find(slots, name, &GraphPattern::Slot::name);
  if (name.empty() || slot == slots.end() || slot->is_node != is_node) {
    throw std::runtime_error(fmt::format("its pattern has no {} {}", is_node ? "node" : "value", quote(name)));
  }
  return match.captures[slot - slots.begin()];
}

void add_match(OnnxlintApi& table) {
  table.match_value = guarded([](OnnxlintContext* context, OnnxlintText name) {
    return handle_of(capture_named(context, view(name), false).value);
  });
  table.match_node = guarded([](OnnxlintContext* context, OnnxlintText name) {
    return handle_of(capture_named(context, view(name), true).node);
  });
  table.match_member = guarded(
      [](OnnxlintContext* context, std::size_t index) { return handle_of(item_at(match_of(context).nodes, index)); });
  table.match_is_exclusive = guarded([](OnnxlintContext* context) { return match_of(context).is_exclusive(); });
}

}  // namespace

void add_rule_functions(OnnxlintApi& table) {
  add_match(table);
  table.option =
      guarded([](OnnxlintContext* context, const char* name) { return lend_option(context, name ? name : ""); });
  table.report = guarded([](OnnxlintContext* context, const OnnxlintGraph* graph, const OnnxlintNode* node,
                            const OnnxlintValue* value, OnnxlintText message) {
    Context& rule = rule_of(context);
    const Site site = site_of(rule.model(), from(graph), from(node), from(value));
    Report& report = context->reports.emplace_front(rule.report(site, "{}", message_from(message)));
    return reinterpret_cast<OnnxlintReport*>(&report);
  });
  table.report_note = guarded([](OnnxlintContext*, OnnxlintReport* report, OnnxlintText note) {
    if (report) report_at(report).note("{}", view(note));
  });
  table.report_help = guarded([](OnnxlintContext*, OnnxlintReport* report, OnnxlintText help) {
    if (report) report_at(report).help("{}", view(help));
  });
  table.report_subject = guarded([](OnnxlintContext*, OnnxlintReport* report, OnnxlintText subject) {
    if (report) report_at(report).subject(view(subject));
  });
  table.report_lower_to = guarded([](OnnxlintContext*, OnnxlintReport* report, std::int32_t severity) {
    if (report) report_at(report).lower_to(severity_from(severity));
  });
}

}  // namespace onnxlint::plugins::native
