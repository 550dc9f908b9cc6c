#pragma once

#include <vector>

#include "linter/diff/weight_digest.h"
#include "linter/finding/pairing.h"

namespace onnxlint {

/// The weights that their content or their author's name makes certain. They help to match the nodes.
Pairing pair_certain_weights(const std::vector<WeightDigest>& olds, const std::vector<WeightDigest>& news);

/// For those that the nodes which read them have not paired either.
void pair_remaining_weights(const std::vector<WeightDigest>& olds, const std::vector<WeightDigest>& news,
                            Pairing& pairing);

}  // namespace onnxlint
