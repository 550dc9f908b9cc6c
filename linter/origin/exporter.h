#pragma once

#include <string_view>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// One piece of advice in the terms of each framework. `otherwise` names none, and stands in for those left empty.
struct Advice {
  std::string_view pytorch;
  std::string_view tensorflow;
  std::string_view paddle;
  std::string_view scikit_learn;
  std::string_view otherwise;
};

/// The framework that the model was exported from. It chooses the words of a finding, never whether there is one.
class Exporter {
 public:
  Exporter() = default;
  explicit Exporter(const Model& model);
  explicit Exporter(Analyses& analyses) : Exporter(analyses.model()) {}

  [[nodiscard]] bool is_pytorch() const { return wording_ == &Advice::pytorch; }
  /// The wording that fits this model.
  [[nodiscard]] std::string_view choose(const Advice& advice) const {
    return (advice.*wording_).empty() ? advice.otherwise : advice.*wording_;
  }

 private:
  std::string_view Advice::* wording_ = &Advice::otherwise;
};

}  // namespace onnxlint
