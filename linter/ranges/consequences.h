#pragma once

// Short searches forward from a value. Each looks at a bounded number of nodes, so one for every node is still linear.

#include <cstdint>
#include <functional>
#include <vector>

#include "linter/ranges/ranges.h"
#include "linter/shapes/inference.h"
#include "linter/structure/chains.h"

namespace onnxlint {

/// The nodes from a reader of `value` to the first that is sought. Empty if there is none nearby.
std::vector<const Node*> path_to(const Value* value, const std::function<ChainStep(const Use&)>& step_at);

/// Whether the node only moves or converts the elements of the input that `use` names.
bool only_moves(const Use& use);

/// The way from an `Exp` to the division or logarithm that reads its sum, as in a softmax or softplus that is spelled
/// out.
std::vector<const Node*> path_through_sum_of_exponentials(const Node& exponential);

/// The `Atan` that reads the result of a `Div`, as exporters spell `atan2`. Null if there is none.
const Node* arc_tangent_of(const Node& quotient, const Ranges& ranges);

/// Whether it is a part of the result of a Fourier transform.
bool comes_from_spectrum(const Value* value);

/// The way to the division, logarithm or reciprocal that is not finite if `value` is 0.
std::vector<const Node*> path_to_victim_of_zero(const Value* value);

enum class Spoil : std::uint8_t { nan, positive_infinity, negative_infinity };

/// Whether it matters if the node's result holds such an element. It does not if every way on clamps it, saturates, or
/// leads to a `Where` that may choose the other branch.
bool does_harm(const Node& node, Spoil spoil, const Ranges& ranges, const Inference& inference);

}  // namespace onnxlint
