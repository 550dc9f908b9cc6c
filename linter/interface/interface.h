#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "linter/axes/verdict.h"
#include "linter/finding/finding.h"
#include "linter/interface/input_samples.h"
#include "linter/origin/exporter.h"
#include "linter/shapes/input_sizes.h"
#include "linter/sizes/region.h"

namespace onnxlint {

/// One axis of an input or output.
struct Axis {
  std::optional<std::int64_t> size;
  std::string name;         ///< Of a size that is not fixed; may be empty.
  bool is_dynamic = false;  ///< It certainly varies with the inputs. Otherwise one without a size is just unknown.
  std::optional<std::size_t> symbol;  ///< Of an input's dynamic axis: its number in `Acceptance`.
  Formula formula;                    ///< An output's is inferred if it can be, and otherwise as declared.
  bool is_inferred = false;           ///< Of an output: no declaration but those of the inputs went into its formula.
};

/// `3`, `batch` or `?`.
std::string in_words(const Axis& axis);

/// An input or output as callers meet it, as plain data. An output has its inferred shape, where that is known.
struct Port {
  std::string name;
  std::string opening;  ///< The type up to the shape: `float`, `seq(float`. Empty if the type is not fully known.
  std::string closing;
  std::optional<std::vector<Axis>> shape;
  std::string declared;      ///< The type as the file has it.
  bool is_optional = false;  ///< An input with an initializer.
  Location location;

  /// Without the shape: `seq(float)`.
  [[nodiscard]] std::string kind() const { return opening + closing; }
  /// In ONNX's text syntax, with each axis spelled by `spell` or else by `in_words`.
  [[nodiscard]] std::string type(const std::function<std::string(const Axis&, std::size_t)>& spell = {}) const;
};

/// The calls that a model takes, with its flag set one way.
struct Acceptance {
  struct Bound {
    Constraint constraint;
    std::string law;   ///< "`height` must be even".
    std::string node;  ///< As a phrase.
  };

  std::string when;
  Region region;
  std::vector<Bound> bounds;
};

struct Interface {
  std::vector<Port> inputs;  ///< Without the initializers that old IR versions must list but callers cannot replace.
  std::vector<Port> outputs;

  struct DynamicAxis {
    std::string name;  ///< As inference calls it, and so never empty.
    std::size_t input = 0;
  };
  std::vector<DynamicAxis> dynamic_axes;  ///< Of the inputs, by their numbers in formulas.
  std::vector<Equation> declared;         ///< By a name that recurs, or that is arithmetic on others.
  std::vector<Equation> needed;           ///< By nodes.
  std::vector<std::string> symbols;
  std::vector<Acceptance> acceptance;
  bool has_unknown_shapes = false;  ///< So it may refuse more than `acceptance` says.
  Exporter exporter;
  axes::Verdict batching;  ///< Set only for `diff`.

  [[nodiscard]] std::vector<std::string> axis_names() const;
};

Interface interface_of(Analyses& analyses);

}  // namespace onnxlint
