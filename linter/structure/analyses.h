#pragma once

#include <memory>
#include <typeinfo>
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
    static const std::size_t slot = new_slot();
    if (slot < by_slot_.size() && by_slot_[slot]) return *static_cast<const Analysis*>(by_slot_[slot]);
    const auto make = [](Analyses& analyses) -> Result { return std::make_shared<const Analysis>(analyses); };
    return *static_cast<const Analysis*>(compute(slot, typeid(Analysis), make));
  }

 private:
  using Result = std::shared_ptr<const void>;

  static std::size_t new_slot();
  const void* compute(std::size_t slot, const std::type_info& type, Result (*make)(Analyses&));

  const Model& model_;
  std::vector<Result> results_;
  std::vector<const void*> by_slot_;
};

}  // namespace onnxlint
