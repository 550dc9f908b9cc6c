#include "linter/structure/call_chains.h"

#include <algorithm>
#include <cstdint>

#include "linter/structure/call_graph.h"

namespace onnxlint {

// Depth first, on a stack of our own: a chain can be as long as the list of functions.
CallChains::CallChains(Analyses& analyses) : functions_(analyses.model().functions), depths_(functions_.size(), 1) {
  struct Visit {
    const Function* function;
    std::size_t next_call = 0;
  };
  constexpr std::size_t unseen = SIZE_MAX;
  constexpr std::size_t done = SIZE_MAX - 1;
  std::vector<std::size_t> positions(functions_.size(), unseen);
  std::vector<Visit> stack;
  std::size_t free_from = 0;  // The stack below this position is already part of a recorded circle.
  const auto enter = [&](const Function& function) {
    positions[index_of(function)] = stack.size();
    stack.push_back({&function});
  };
  const auto& graph = analyses.get<CallGraph>();
  for (const Function& start : functions_) {
    if (positions[index_of(start)] == unseen) enter(start);
    while (!stack.empty()) {
      const std::size_t caller = index_of(*stack.back().function);
      const std::span<const Node* const> calls = graph.calls_in(functions_[caller]);
      if (stack.back().next_call == calls.size()) {
        positions[caller] = done;
        stack.pop_back();
        free_from = std::min(free_from, stack.size());
        continue;
      }
      const Node& call = *calls[stack.back().next_call];
      const std::size_t callee = index_of(*call.op->function);
      if (positions[callee] == unseen) {
        enter(functions_[callee]);
        continue;  // The same call is looked at again once its function is done.
      }
      ++stack.back().next_call;
      if (positions[callee] == done) {
        depths_[caller] = std::max(depths_[caller], depths_[callee] + 1);
      } else if (positions[callee] >= free_from) {
        Recursion& recursion = recursions_.emplace_back(Recursion{.call = &call});
        for (std::size_t at = positions[callee]; at + 1 < stack.size(); ++at) {
          recursion.through.push_back(stack[at].function);
        }
        free_from = stack.size();
      }
    }
  }
}

}  // namespace onnxlint
