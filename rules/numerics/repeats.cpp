#include "rules/numerics/repeats.h"

#include "linter/analysis/execution.h"
#include "linter/ranges/premises.h"
#include "linter/structure/schedule.h"
#include "linter/text/mapped.h"
#include "rules/numerics/name_runs.h"

namespace onnxlint::rules {

bool is_among(const Operator& op, std::initializer_list<std::string_view> types) {
  return op.domain.empty() && std::ranges::count(types, op.type) > 0;
}

bool uses_any(const Model& model, const OperatorTest& test) {
  return std::ranges::any_of(model.operators, [&](const Operator* op) { return test(*op); });
}

std::vector<const Node*> nodes_that_count(Context& context, const OperatorTest& is_of_interest,
                                          const std::function<bool(const Node&)>& is_wanted) {
  const Model& model = context.model();
  std::vector<const Node*> nodes;
  if (!uses_any(model, is_of_interest)) return nodes;
  const std::vector<bool> by_operator =
      mapped(model.operators, [&](const Operator* op) { return is_of_interest(*op); });
  for (const Graph* graph : model.graphs) {
    for (const Node* node : context.get<Schedule>().order(*graph)) {
      if (!by_operator[node->op->id] || !node->input(0) || !node->output(0)) continue;
      model.progress->reach(*node);
      if ((!is_wanted || is_wanted(*node)) && context.get<Execution>().affects_results(*node)) nodes.push_back(node);
    }
  }
  return nodes;
}

std::string grounds_of(const Reached& reach, Context& context) {
  if (reach.grounds == Grounds::measured) {
    return fmt::format("this was measured over {}", count_of(context.get<Premises>().measured->runs, "run"));
  }
  if (!reach.origin) return {};
  const Reals span = context.get<Ranges>().of(reach.origin).reach.span;
  if (reach.origin->producer && reach.grounds == Grounds::saturation) {
    return fmt::format("it goes back to {}, which gives {}", *reach.origin->producer, span);
  }
  return fmt::format("it goes back to {}{}, which holds {}", reach.origin->is_required_input() ? "input " : "",
                     *reach.origin, span);
}

void Repeats::add(const std::string& cause, const Node& node, Reporter reporter) {
  const auto [position, is_new] = positions_.try_emplace(cause, series_.size());
  if (is_new) series_.push_back({std::move(reporter)});
  std::vector<const Node*>& nodes = series_[position->second].nodes;
  if (nodes.empty() || nodes.back() != &node) nodes.push_back(&node);
}

void Repeats::report_all() const {
  for (const Series& series : series_) {
    Report report = series.reporter();
    note_repeats(report, std::span(series.nodes).subspan(1));
  }
}

void note_repeats(Report& report, std::span<const Node* const> others) {
  if (others.empty()) return;
  constexpr std::size_t most_shown = 4;
  std::vector<std::string> names =
      fold_counters(mapped(others, [](const Node* node) { return std::string(node->label()); }));
  const bool is_cut = names.size() > most_shown;
  if (is_cut) names.resize(most_shown - 1);
  names = mapped(names, [](const std::string& name) { return quote(name); });
  if (is_cut) names.emplace_back("others");
  report.note("the same goes for {}: {}", count_of(others.size(), "more node"), listed(names));
}

std::string labels_of(std::span<const Node* const> nodes, std::size_t most) {
  return listed(mapped(nodes, [](const Node* node) { return quote(node->label()); }), "and", most);
}

}  // namespace onnxlint::rules
