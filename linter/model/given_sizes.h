#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace onnxlint {

/// The sizes of one call of a model, or some of them: what `--shape` and `--dim` say.
struct GivenSizes {
  struct Input {
    std::string name;
    std::vector<std::int64_t> sizes;
  };
  struct Dimension {
    std::string name;  ///< An axis that has none goes by its input's, as in `image_dim2`.
    std::int64_t size = 0;
  };

  std::vector<Input> inputs;
  std::vector<Dimension> dimensions;

  [[nodiscard]] bool empty() const { return inputs.empty() && dimensions.empty(); }
};

}  // namespace onnxlint
