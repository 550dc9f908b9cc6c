#pragma once

// Hands what the settings say of a model's values to the range analysis.

#include <stdexcept>

#include "linter/engine/settings.h"
#include "linter/ranges/ranges.h"

namespace onnxlint {

/// The measured ranges, or those of the contract, are about another model. The message says how they differ.
class UnfitPremises : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Measurements that do not fit are left out, as they must be once a fix has changed the model.
void state_premises(Analyses& analyses, const Settings& settings);

/// The entries of the contract's `ranges` that name no input of the model.
std::vector<const ExpectedRange*> ranges_without_input(const Model& model, const Contract& contract);

/// Both throw `UnfitPremises`. `check` needs only the first, since `broken-contract` reports the second's fault.
void require_fit_measurements(Analyses& analyses, const Settings& settings);
void require_fit_contract(const Model& model, const Contract& contract);

inline const Ranges& ranges_under(const Settings& settings, Analyses& analyses) {
  state_premises(analyses, settings);
  return analyses.get<Ranges>();
}

}  // namespace onnxlint
