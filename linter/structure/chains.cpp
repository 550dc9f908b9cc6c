#include "linter/structure/chains.h"

#include <algorithm>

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

ChainEnds::ChainEnds(Analyses& analyses, Step (*step_at)(const Use&, Analyses&)) : ends_(analyses.model().value_count) {
  for (const Value* value : readers_first(analyses)) {
    for (const Use& use : value->uses) {
      const Step step = step_at(use, analyses);
      if (step != Step::stop) ends_[value->id] = step == Step::found ? use.node : of(use.node->output(0));
      if (ends_[value->id]) break;
    }
  }
}

}  // namespace onnxlint
