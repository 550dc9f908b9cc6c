#include "linter/engine/engine.h"

#include <algorithm>
#include <array>
#include <deque>

#include "linter/engine/context.h"
#include "linter/engine/locate.h"
#include "linter/engine/plugin_failure.h"
#include "linter/ops/custom_operators.h"
#include "linter/platform/byte_source.h"
#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

struct ActiveRule {
  Context context;
  Stopwatch::Account account;
};

// For each operator of the model, the rules that want its nodes.
std::vector<std::vector<ActiveRule*>> subscriptions(const Model& model, std::deque<ActiveRule>& rules) {
  std::vector<std::vector<ActiveRule*>> by_operator(model.operators.size());
  for (const Operator* op : model.operators) {
    const std::string name = qualified_name(*op);
    for (ActiveRule& active : rules) {
      const Rule& rule = active.context.rule();
      const bool wanted = rule.operators.empty() || std::ranges::find(rule.operators, name) != rule.operators.end();
      if (rule.check_node && wanted) by_operator[op->id].push_back(&active);
    }
  }
  return by_operator;
}

// A plugin's rule that throws is reported, and not called again for this model. The other rules go on.
class PluginGuard {
 public:
  explicit PluginGuard(std::deque<Finding>& findings) : findings_(findings) {}

  template <class Part>
  void run(void (*check)(const Part&, Context&), const Part& part, Context& context, const Node* node) {
    if (std::ranges::find(failures_, &context.rule(), &Failure::rule) != failures_.end()) return;
    try {
      check(part, context);
    } catch (const IoError&) {
      throw;  // The file's failure, not the rule's.
    } catch (const ShapeFunctionFailure&) {
      throw;
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      record(context, node, error.what());
    }
  }

 private:
  struct Failure {
    const Rule* rule;
    std::string cause;
    Finding* finding;
  };

  // The first line of `cause` goes into the message, and the others into notes.
  void record(const Context& context, const Node* node, std::string_view cause) {
    const Rule& rule = context.rule();
    const auto same = std::ranges::find_if(
        failures_, [&](const Failure& other) { return other.rule->plugin == rule.plugin && other.cause == cause; });
    Finding* finding = same == failures_.end() ? nullptr : same->finding;
    if (finding) {
      finding->notes.push_back(fmt::format("{} failed likewise", quote(rule.id)));
    } else {
      const std::string_view headline = cause.substr(0, cause.find('\n'));
      finding = &findings_.emplace_back(
          plugin_failure(rule.plugin, fmt::format("failed while checking {}{}: {}", quote(rule.id),
                                                  node ? fmt::format(", at {}", *node) : "", headline)));
      for (const std::string_view line : parts_of(cause.substr(headline.size()), "\n"))
        finding->notes.emplace_back(line);
      if (node) finding->location = locate(context.model(), *node);
    }
    failures_.push_back({&rule, std::string(cause), finding});
  }

  std::deque<Finding>& findings_;
  std::vector<Failure> failures_;
};

}  // namespace

std::string_view in_words(Category category) {
  static constexpr std::array<std::string_view, category_count> names{"file",     "interface", "opset",    "export",
                                                                      "waste",    "validity",  "numerics", "target",
                                                                      "security", "config",    "custom"};
  return names.at(static_cast<std::size_t>(category));
}

std::vector<Finding> lint(const Model& model, const Settings& settings) {
  Analyses analyses(model);
  return lint(analyses, settings);
}

std::vector<Finding> lint(Analyses& analyses, const Settings& settings) {
  const Model& model = analyses.model();
  Progress& progress = *model.progress;
  Stopwatch& stopwatch = progress.stopwatch;
  std::deque<Finding> findings;
  std::deque<ActiveRule> rules;
  for (const RuleSettings& own : settings.rules) {
    const Rule& rule = *own.rule;
    // Others, such as `unreadable-model`, are reported by the run itself.
    if (!rule.check_model && !rule.check_graph && !rule.check_node) continue;
    if (rule.start) rule.start(analyses);
    rules.push_back({{analyses, settings, own, findings}, stopwatch.account(Timing::Kind::rule, rule.id)});
  }

  PluginGuard guard(findings);
  const auto run = [&](ActiveRule& active, auto Rule::* hook, const auto& part, const Node* node = nullptr) {
    const Rule& rule = active.context.rule();
    if (!(rule.*hook)) return;
    progress.begin(rule.id.data());  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal.
    if (node) progress.reach(*node);
    stopwatch.switch_to(active.account);
    rule.plugin.empty() ? (rule.*hook)(part, active.context) : guard.run(rule.*hook, part, active.context, node);
  };
  const std::vector<std::vector<ActiveRule*>> subscribers = subscriptions(model, rules);
  const Stopwatch::Account caller = stopwatch.current();
  for (ActiveRule& active : rules) run(active, &Rule::check_model, model);
  for (const Graph* graph : model.graphs) {
    for (ActiveRule& active : rules) run(active, &Rule::check_graph, *graph);
    for (const Node& node : graph->nodes) {
      for (ActiveRule* active : subscribers[node.op->id]) run(*active, &Rule::check_node, node, &node);
    }
  }
  stopwatch.switch_to(caller);
  progress.begin("reporting");
  return {std::make_move_iterator(findings.begin()), std::make_move_iterator(findings.end())};
}

}  // namespace onnxlint
