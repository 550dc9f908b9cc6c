#pragma once

#include <memory>
#include <typeinfo>
#include <utility>
#include <vector>

#include "linter/model/model.h"

namespace onnxlint {

/// Computes each analysis of one model when it is first asked for, and shares it from then on.
/// An analysis is any class with a constructor that takes `Analyses&`.
class Analyses {
 public:
  explicit Analyses(const Model& model) : model_(model) {}

  [[nodiscard]] const Model& model() const { return model_; }

  template <class Analysis>
  const Analysis& get() {
    for (const auto& [key, result] : results_) {
      if (key == &key_of<Analysis>) return *static_cast<const Analysis*>(result.get());
    }
    const auto make = [](Analyses& analyses) -> Result { return std::make_shared<const Analysis>(analyses); };
    return *static_cast<const Analysis*>(compute(&key_of<Analysis>, typeid(Analysis), make));
  }

 private:
  using Result = std::shared_ptr<const void>;

  const void* compute(const char* key, const std::type_info& type, Result (*make)(Analyses&));

  template <class Analysis>
  static inline char key_of = 0;  // Only its address matters.

  const Model& model_;
  std::vector<std::pair<const char*, Result>> results_;
};

}  // namespace onnxlint
