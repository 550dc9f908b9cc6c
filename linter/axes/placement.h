#pragma once

// Where the positions of one input axis lie in a value. They are called samples, since the batch is the usual axis.

#include <cstdint>

#include "linter/model/graph.h"

namespace onnxlint::axes {

/// How a node brings samples together.
enum class Meeting : std::uint8_t {
  none,
  reduced,     ///< They are summed up, or the greatest is taken.
  spanned,     ///< Each result reads the whole axis, as in a softmax.
  recurred,    ///< A recurrent layer takes them for steps in time.
  paired,      ///< Each is set against every other, as in attention.
  compared,    ///< Likewise, but those of one input against those of another, which is done on purpose.
  misaligned,  ///< Two operands have merged the axis with another in opposite orders.
  regrouped,   ///< A Reshape cuts rows that are not theirs.
  shared_out,  ///< A Reshape divides a constant among them.
  shifted,     ///< They change places.
  overrun,     ///< An index into all their rows can leave its own sample's.
  borrowed,    ///< One of them is used for all.
  placed,      ///< Each gets the row of a table that its place in the batch selects.
  training,    ///< A normalization uses the statistics of the batch.
};

struct Placement {
  /// From `picked` on, nothing is proved. Of several such inputs, the later kind decides.
  enum class Kind : std::uint8_t {
    absent,  ///< It has nothing to do with the samples or their number.
    sized,   ///< A few sizes, of which some follow their number.
    along,   ///< Each sample has its own part of `axis`, computed from no other.
    picked,  ///< It comes from a fixed few of them.
    unknown,
    mixed,
  };
  /// What sets the parts of `along` apart, other than the samples' data.
  enum class Pattern : std::uint8_t {
    filled,    ///< Nothing varies along the axis.
    repeated,  ///< Each sample is treated alike.
    position,  ///< Each element is the number of its sample.
    numbered,  ///< Elements depend on that number.
  };

  Kind kind = Kind::absent;
  Pattern pattern = Pattern::repeated;
  Meeting meeting = Meeting::none;
  std::uint8_t axis = 0;
  /// How often the axis runs through all samples, as an index for `Samples::laps`: once in `batch*heads`, and `heads`
  /// times in `heads*batch`. After `Meeting::regrouped`, how often the whole tensor does.
  std::uint8_t laps = 0;
  /// After `Meeting::regrouped`: no element has moved since, so another Reshape may still put it right.
  bool is_intact = false;
  /// One bit for each input whose samples it is computed from. None if it holds no data of theirs.
  std::uint16_t sources = 0;
  /// Where they were mixed, picked or lost; for `along`, the Reshape that interleaved them.
  const Node* origin = nullptr;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool holds_samples() const { return kind == Kind::along && sources != 0; }
  bool operator==(const Placement&) const = default;
};

}  // namespace onnxlint::axes
