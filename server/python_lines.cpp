#include "server/python_lines.h"

#include <algorithm>
#include <map>

#include "linter/model/wording.h"
#include "linter/origin/source_map.h"
#include "linter/shapes/inference.h"
#include "reporters/views/shown.h"

namespace onnxlint::server {
namespace {

// A loop over layers may give a line any number of shapes.
constexpr std::size_t most_results = 12;

}  // namespace

std::vector<PythonLine> python_lines(Analyses& analyses, const Settings& settings) {
  const Model& model = analyses.model();
  const SourceMap& source_map = analyses.get<SourceMap>();
  std::vector<PythonLine> lines;
  std::map<std::pair<std::string, std::uint32_t>, std::size_t> places;
  std::vector<std::vector<std::size_t>> lines_of_node(model.node_count);
  std::vector<const Node*> traced;
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      model.progress->reach(node);
      for (const Source& source : source_map.stack_of(node, settings.workspace, settings.source_roots)) {
        const auto [place, is_new] = places.try_emplace({source.path, source.line}, lines.size());
        if (is_new) lines.push_back({source.path, source.line, source.has_changed});
        lines_of_node[node.id].push_back(place->second);
      }
      if (!lines_of_node[node.id].empty() && !node.is("Constant")) traced.push_back(&node);
    }
  }

  for (const Node* node : traced) {
    for (const std::size_t line : lines_of_node[node->id]) {
      const auto stays = [&](const Use& use) { return std::ranges::count(lines_of_node[use.node->id], line) > 0; };
      for (const Value* value : node->outputs) {
        if (!value) continue;
        const bool is_left_over = value->uses.empty() && value != node->first_output();
        const bool is_passed_on = !std::ranges::all_of(value->uses, stays) || (value->uses.empty() && !is_left_over);
        const Facts& facts = inference_at_given_sizes(analyses).of(*value);
        if ((!is_passed_on && !value->is_output) || !facts.has_type()) continue;
        PythonLine::Result result{views::shown(in_words(facts)), views::shown(qualified_name(*node->op))};
        std::vector<PythonLine::Result>& results = lines[line].results;
        if (results.size() < most_results && std::ranges::count(results, result) == 0)
          results.push_back(std::move(result));
      }
    }
  }
  return lines;
}

}  // namespace onnxlint::server
