#pragma once

// Taking nodes and values out of a graph, with all that declares them.

#include <optional>
#include <span>
#include <vector>

#include "linter/edit/edits.h"
#include "linter/structure/annotations.h"
#include "linter/structure/liveness.h"

namespace onnxlint {

/// A training procedure refers to the main graph's values by name, unseen by the analyses.
inline bool may_remove_values(const Model& model) { return model.training_infos.empty(); }

/// From IR version 4 on, callers may override an initializer that is also an input. A subgraph's inputs count by
/// position.
bool is_part_of_interface(const Value& initializer, const Model& model);

/// `nodes`, and those of `graph` that read their results, directly or not. Absent if one of them is live, as is a call
/// whose function ignores the argument.
std::optional<std::vector<const Node*>> with_readers(const Graph& graph, std::span<const Node* const> nodes,
                                                     const Liveness& liveness);

/// Whether these dead nodes hold anything that may have been learned, or read such a thing that nothing live does.
bool may_be_trained(std::span<const Node* const> nodes, const Model& model, const Liveness& liveness);

/// Removes an initializer or an input, or what declares a node's output.
void remove_value(Edits& edits, const Value& value);
/// Also removes the initializers that only these nodes read.
void remove_nodes(Edits& edits, std::span<const Node* const> nodes, const Annotations& annotations);

}  // namespace onnxlint
