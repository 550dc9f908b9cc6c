#pragma once

#include <span>
#include <string>
#include <vector>

namespace onnxlint::rules {

/// The names in their order, where those that differ only in a counter that goes up by 1 become one, such as
/// `layers.{1..29}/Pow`. So a short list names a node in every layer.
std::vector<std::string> fold_counters(std::span<const std::string> names);

}  // namespace onnxlint::rules
