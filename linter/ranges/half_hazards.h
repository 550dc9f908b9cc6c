#pragma once

// Where a model's values do not fit float16, whether it has been converted or is yet to be.

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "linter/ranges/ranges.h"
#include "linter/shapes/inference.h"

namespace onnxlint {

struct HalfHazard {
  enum class Kind : std::uint8_t {
    reached,       ///< The result gets to `size`.
    typical,       ///< Its usual size is `size`.
    seen,          ///< It was measured to be infinite.
    squares,       ///< A norm sums these squares, and nothing keeps them small.
    exponential,   ///< A softmax or softplus that is spelled out sums these exponentials.
    angle,         ///< The argument of a sine grows until rounding blurs it.
    phase,         ///< `atan2` divides two parts of a spectrum, which underflow together.
    lost_epsilon,  ///< The guard `origin`, of `size`, is 0.
  };

  Kind kind = Kind::reached;
  const Node* node = nullptr;
  std::vector<const Node*> path;  ///< The nodes after it, up to the one that suffers.
  double size = 0;
  const Value* origin = nullptr;
  bool is_likely = true;  ///< False for what is merely possible.
};

enum class Conversion : std::uint8_t {
  done,     ///< Only values that are float16 count.
  planned,  ///< Those that are float32 count too, and what was measured must leave room for other data.
};

class HalfHazards {
 public:
  HalfHazards(Analyses& analyses, Conversion conversion);

  /// In the order in which the nodes run. A node that only passes on what is too large already has none.
  [[nodiscard]] const std::vector<HalfHazard>& all() const { return hazards_; }

  /// The size by which a value is known not to fit, with its sign; otherwise 0.
  [[nodiscard]] double excess(const Value* value) const;

  /// The nodes that must compute in float32 to mend it, less those that an earlier call has returned.
  [[nodiscard]] std::vector<const Node*> claim_nodes(const HalfHazard& hazard);

 private:
  class Finder;

  [[nodiscard]] bool counts(const Value* value) const;
  void claim(const Node* node, std::vector<const Node*>& nodes);
  void claim_readers_of_large_values(std::vector<const Node*>& nodes, const HalfHazard& hazard);
  void claim_ancestors(std::vector<const Node*>& nodes, const Node& last);

  const Ranges& ranges_;
  const Inference& inference_;
  Conversion conversion_;
  std::vector<HalfHazard> hazards_;
  std::vector<bool> is_claimed_;             // By node id.
  std::vector<bool> is_traced_;              // By node id: its ancestors are claimed.
  std::unordered_set<const Value*> spared_;  // Initializers whose readers are claimed.
};

/// Whether any value of the model is float16. It needs no ranges.
bool has_half_values(Analyses& analyses);

}  // namespace onnxlint
