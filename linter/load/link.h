#pragma once

#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "linter/model/model.h"

namespace onnxlint {

/// A graph as read, whose nodes still refer to values by name.
struct GraphDraft {
  Graph* graph = nullptr;
  std::span<Node> nodes;
  /// Node by node, the names of its inputs and then of its outputs.
  std::vector<std::string_view> names;
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> outputs;
  std::vector<ValueInfo> value_infos;
  /// For each node, the first of the places that `link` fills, in the order of `names`. The node's own spans view them.
  std::vector<const Value**> slots;
  std::size_t output_count = 0;
};

/// Joins names into values, so that each knows its producer and its uses. `drafts` is indexed by graph id.
void link(Model& model, std::deque<GraphDraft>& drafts);

}  // namespace onnxlint
