#pragma once

#include <string>
#include <vector>

#include "linter/finding/pairing.h"
#include "linter/interface/interface.h"

namespace onnxlint {

/// A call that the old model took, and that a node of the new one refuses.
struct Narrowing {
  std::size_t input = 0;  ///< Among the new model's.
  std::string text;
  bool is_certain = true;  ///< The old model may have refused it too, where its shapes are unknown.
};

/// One for each law of the new model that is narrower. `inputs` pairs the inputs of the two.
std::vector<Narrowing> narrowed_sizes(const Interface& before, const Interface& after, const Pairing& inputs);

/// Whether the old model certainly took some other size than `size` on an axis of an input.
bool took_another_size(const Interface& before, const Axis& axis, std::int64_t size);

}  // namespace onnxlint
