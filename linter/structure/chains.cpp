#include "linter/structure/chains.h"

#include <algorithm>
#include <unordered_set>

#include "linter/structure/expansion_budget.h"
#include "linter/structure/schedule.h"

namespace onnxlint {

const Value* ChainStarts::of(const Value* value) const {
  std::vector<const Value*> passed;
  while (value && value->producer && !value->is_redefined && passes_(*value->producer)) {
    const auto [known, is_new] = starts_.try_emplace(value);
    if (!is_new) {
      value = known->second;  // Still null if this very walk has been here.
      break;
    }
    passed.push_back(value);
    value = value->producer->input(0);
  }
  for (const Value* link : passed) starts_[link] = value;
  return value;
}

std::vector<const Value*> readers_first(Analyses& analyses) {
  std::vector<const Value*> values;
  values.reserve(analyses.model().value_count);
  // A parent precedes its subgraphs, whose nodes may read its values.
  for (const Graph* graph : analyses.model().graphs) {
    for (const Value* value : graph->values) {
      if (!value->producer) values.push_back(value);
    }
    for (const Node* node : analyses.get<Schedule>().order(*graph)) {
      for (const Value* output : node->outputs) {
        if (output) values.push_back(output);
      }
    }
  }
  std::ranges::reverse(values);
  return values;
}

ChainEnds::ChainEnds(Analyses& analyses, ChainStep (*step_at)(const Use&, Analyses&))
    : ends_(analyses.model().value_count) {
  for (const Value* value : readers_first(analyses)) {
    for (const Use& use : value->uses) {
      const ChainStep step = step_at(use, analyses);
      if (step != ChainStep::stop) ends_[value->id] = step == ChainStep::found ? use.node : of(use.node->output(0));
      if (ends_[value->id]) break;
    }
  }
}

Ancestry::Ancestry(Analyses& analyses) : steps_left_(budget::steps_for(analyses.model().node_count)) {}

const Node* Ancestry::search(const Node& start,
                             const std::function<ChainStep(const Use&, const Value&)>& step_at) const {
  std::vector<const Node*> found{&start};
  std::unordered_set<const Node*> seen{&start};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Node& node = *found[next];
    for (std::uint32_t i = 0; i < node.inputs.size() + node.captures().size() && steps_left_ > 0; ++i, --steps_left_) {
      const Value* read = i < node.inputs.size() ? node.inputs[i] : node.captures()[i - node.inputs.size()];
      const ChainStep step = read ? step_at({&node, i}, *read) : ChainStep::stop;
      if (step == ChainStep::found) return &node;
      if (step == ChainStep::pass && read->producer && seen.insert(read->producer).second)
        found.push_back(read->producer);
    }
  }
  return nullptr;
}

}  // namespace onnxlint
