#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "linter/shapes/results.h"

namespace onnxlint {

/// A function or loop body is evaluated repeatedly, but each of its faults is one fault. For each place and kind,
/// this keeps what was found by the first evaluation that had the strongest case.
class FaultLog {
 public:
  /// `evaluation` tells one evaluation of a node from another.
  void add(Fault fault, bool is_dormant, std::size_t evaluation);
  void move_into(InferenceResults& results);

 private:
  enum class Strength : std::uint8_t { dormant, doubtful, certain };

  struct Entry {
    std::size_t evaluation = 0;
    Strength strength = Strength::dormant;
    std::vector<std::pair<Fault, Strength>> faults;
  };

  std::map<std::pair<std::uint32_t, FaultKind>, Entry> entries_;
};

}  // namespace onnxlint
