#include "linter/structure/schedule.h"

#include <algorithm>
#include <cstdint>

namespace onnxlint {
namespace {

const Node* producer_of_read(const Node& node, std::size_t read) {
  const Value* value = read < node.inputs.size() ? node.inputs[read] : node.captures()[read - node.inputs.size()];
  return value && value->graph == node.graph ? value->producer : nullptr;
}

}  // namespace

Schedule::Schedule(Analyses& analyses) {
  plans_.reserve(analyses.model().graphs.size());
  for (const Graph* graph : analyses.model().graphs) plans_.push_back(plan(*graph));
}

// Depth first, on a stack of our own: a graph can be a million nodes deep.
Schedule::Plan Schedule::plan(const Graph& graph) {
  struct Visit {
    const Node* node;
    std::size_t next_read = 0;
  };
  constexpr std::uint32_t unseen = UINT32_MAX;
  constexpr std::uint32_t done = UINT32_MAX - 1;
  std::vector<std::uint32_t> depths(graph.nodes.size(), unseen);
  const auto depth_of = [&](const Node* node) -> std::uint32_t& { return depths[node - graph.nodes.data()]; };

  Plan plan;
  plan.order.reserve(graph.nodes.size());
  std::vector<Visit> stack;
  std::size_t free_from = 0;  // The stack below this depth is already part of a recorded cycle.
  for (const Node& start : graph.nodes) {
    if (depth_of(&start) != unseen) continue;
    depth_of(&start) = 0;
    stack.push_back({&start});
    while (!stack.empty()) {
      const Node& node = *stack.back().node;
      if (stack.back().next_read == node.inputs.size() + node.captures().size()) {
        depth_of(&node) = done;
        plan.order.push_back(&node);
        stack.pop_back();
        free_from = std::min(free_from, stack.size());
        continue;
      }
      const Node* producer = producer_of_read(node, stack.back().next_read++);
      if (!producer || depth_of(producer) == done) continue;
      if (depth_of(producer) == unseen) {
        depth_of(producer) = static_cast<std::uint32_t>(stack.size());
        stack.push_back({producer});
      } else if (depth_of(producer) >= free_from) {
        Cycle& cycle = plan.cycles.emplace_back();
        for (std::size_t depth = depth_of(producer); depth < stack.size(); ++depth) cycle.push_back(stack[depth].node);
        free_from = stack.size();
      }
    }
  }
  return plan;
}

}  // namespace onnxlint
