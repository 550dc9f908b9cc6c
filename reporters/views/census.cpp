#include "reporters/views/census.h"

#include <algorithm>
#include <map>

#include "linter/cost/parameters.h"
#include "linter/model/wording.h"

namespace onnxlint::views {

Census::Census(const Model& model) : parameters(ParameterCounts(model).total()) {
  std::vector<std::uint64_t> by_id(model.operators.size());
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) ++by_id[node.op->id];
  }
  std::map<std::string, std::uint64_t> by_name;
  for (const Operator* op : model.operators) by_name[qualified_name(*op)] += by_id[op->id];
  for (const auto& [name, count] : by_name) operators.push_back({name, count});
  std::ranges::stable_sort(operators, std::greater(), &OperatorCount::count);

  for_each_tensor(model, [&](const Tensor& tensor, const Graph& /*graph*/, const Node* holder) {
    ++tensor_count;
    tensor_bytes += tensor.stored_size();
    if (tensor.is_external) external_bytes += tensor.stored_size();
    largest.push_back({holder && holder->first_output() ? holder->first_output()->name : tensor.name, &tensor});
  });
  std::ranges::stable_sort(largest, std::greater(),
                           [](const NamedTensor& named) { return named.tensor->stored_size(); });
  constexpr std::size_t largest_listed = 10;
  largest.resize(std::min(largest.size(), largest_listed));
}

}  // namespace onnxlint::views
