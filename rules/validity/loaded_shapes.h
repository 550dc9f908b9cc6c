#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "linter/engine/context.h"
#include "linter/shapes/results.h"

namespace onnxlint {

/// The shapes that ONNX Runtime infers by itself once the stale ones are gone. It folds what a file declares, and our
/// own shapes hold only for inputs that are not empty and for defaults that are not overridden. Declaring no more than
/// these tells it nothing new.
class LoadedShapes {
 public:
  explicit LoadedShapes(Analyses& analyses);

  /// Absent if even the rank is not certain.
  [[nodiscard]] std::optional<std::vector<Expr>> of(const Value& value) const;

 private:
  std::unique_ptr<Model> trial_;
  InferenceResults full_;
  InferenceResults loaded_;
};

/// Whether an output of the model can be declared as `facts` without misleading the nodes that read it.
bool can_declare_output(const Value& output, const Facts& facts, Context& context);

}  // namespace onnxlint
