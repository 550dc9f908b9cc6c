#pragma once

#include <functional>
#include <map>
#include <string>

#include "linter/ranges/reals.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

struct Measurements;

/// What the range analysis is told besides the model. Whoever first asks for `Ranges` fills it in beforehand.
struct Premises {
  explicit Premises(Analyses& /*analyses*/) {}

  mutable std::map<std::string, Reals, std::less<>> inputs;  ///< What the contract says that they hold.
  mutable const Measurements* measured = nullptr;            ///< Only those that fit the model.
  mutable bool may_read_weights = false;
  mutable bool are_stated = false;
};

}  // namespace onnxlint
