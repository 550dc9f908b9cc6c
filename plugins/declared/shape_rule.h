#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugins/declared/domain.h"
#include "plugins/declared/size_term.h"

namespace onnxlint::plugins {

/// `[N, ..., 2 * C]`.
struct StatedShape {
  std::vector<SizeTerm> sizes;
  std::vector<std::string> texts;   ///< Of the sizes, for messages.
  std::optional<std::size_t> rest;  ///< How many of them stand before `...`.
};

/// Holds a node's inputs to the shapes of a signature, and works out those of its outputs. A name stands for the first
/// size of an input that it is written for, unless it is an attribute's or an input's.
class ShapeRule {
 public:
  /// One for each parameter; absent where it may have any shape.
  using Shapes = std::vector<std::optional<StatedShape>>;

  /// Throws `UserError` if a name stands for nothing.
  ShapeRule(const DeclaredOperator& op, Shapes inputs, Shapes outputs);

  /// Throws a `Fault`.
  void operator()(Call& call) const;

 private:
  Shapes inputs_;
  Shapes outputs_;
};

}  // namespace onnxlint::plugins
