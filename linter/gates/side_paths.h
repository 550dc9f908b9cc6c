#pragma once

#include <memory>
#include <span>
#include <vector>

#include "linter/gates/lever.h"

namespace onnxlint::gates {

/// Data that gets around the main layers, and the places where it meets their results.
struct SidePath {
  /// Why it is taken for a gate.
  enum class Mark : std::uint8_t {
    none,
    dormant,   ///< It is a constant unless the input meets a rare condition.
    surge,     ///< It is next to nothing unless the input is extreme.
    patch,     ///< It decides on a few fixed pixels.
    detector,  ///< One number of its own decides whether a stored answer, or another sample's, is given.
  };

  std::vector<Join> joins;  ///< In the order of the data. None if it runs straight to an output.
  const Signal* end = nullptr;
  const Value* payload = nullptr;
  std::optional<Lever> lever;  ///< Of a gate's first join.
  Mark mark = Mark::none;

  [[nodiscard]] bool is_gate() const { return mark != Mark::none; }
};

/// The side paths of a model, with the gates first. The manual of `trigger-gate` explains both.
/// Whoever asks for it has stated the `Premises` of the range analysis.
class SidePaths {
 public:
  explicit SidePaths(Analyses& analyses);

  /// Without a learned layer there is nothing to get around.
  [[nodiscard]] bool has_layers() const { return has_layers_; }
  [[nodiscard]] std::span<const SidePath> all() const { return paths_; }

  /// These two are there if there is a side path.
  [[nodiscard]] const Gauge& gauge() const { return *gauge_; }
  [[nodiscard]] const Trace& trace() const { return *trace_; }

  /// The signals that only the side path needs, and its joins, in the order of the data. A huge branch is cut short.
  [[nodiscard]] std::vector<const Signal*> branch(const SidePath& path) const;

 private:
  std::unique_ptr<Gauge> gauge_;
  std::unique_ptr<Trace> trace_;
  std::vector<SidePath> paths_;
  bool has_layers_ = false;
};

}  // namespace onnxlint::gates
