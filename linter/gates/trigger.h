#pragma once

// What the file says of a gate: the input that fires it, and what then happens.

#include <string>
#include <vector>

#include "linter/gates/side_paths.h"

namespace onnxlint::gates {

/// The numbers that one condition of a trigger asks for.
struct Key {
  std::string place;  ///< "`image`[:, :, 0:3, 0:3]".
  std::vector<std::int64_t> shape;
  std::vector<double> values;
  bool is_picture = false;  ///< Its shape is then the channels, the height and the width.
};

/// Those that can be read from the file, and that are about an input's own elements.
std::vector<Key> keys_of(const SidePath& gate, const Gauge& gauge);

/// "the trigger: `ids`[:, 0:2] equals `phrase`, [7, 9]", a sentence for each condition.
std::vector<std::string> trigger_in_words(const SidePath& gate, const Gauge& gauge);

/// "when it fires, `y` becomes `forced`, [9, 0]".
std::string effect_in_words(const SidePath& gate, const Gauge& gauge);

/// The part of an input that the signal comes from: "`ids`[:, 0:4]".
std::string place_in_input(const Signal& signal, const Gauge& gauge);

}  // namespace onnxlint::gates
