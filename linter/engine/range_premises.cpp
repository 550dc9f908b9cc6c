#include "linter/engine/range_premises.h"

#include "linter/ranges/premises.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"

namespace onnxlint {

void state_premises(Analyses& analyses, const Settings& settings) {
  const auto& premises = analyses.get<Premises>();
  if (std::exchange(premises.are_stated, true)) return;
  premises.may_read_weights = !settings.skip_weights;
  if (settings.contract.ranges) {
    for (const ExpectedRange& range : *settings.contract.ranges) premises.inputs[range.name] = {range.min, range.max};
  }
  if (settings.measured && !why_unfit(*settings.measured, analyses, !settings.skip_weights)) {
    premises.measured = settings.measured.get();
  }
}

std::vector<const ExpectedRange*> ranges_without_input(const Model& model, const Contract& contract) {
  std::vector<const ExpectedRange*> strays;
  if (!contract.ranges) return strays;
  for (const ExpectedRange& range : *contract.ranges) {
    if (std::ranges::count(model.graph->inputs, range.name, &ValueInfo::name) == 0) strays.push_back(&range);
  }
  return strays;
}

void require_fit_contract(const Model& model, const Contract& contract) {
  const std::vector<const ExpectedRange*> strays = ranges_without_input(model, contract);
  if (strays.empty()) return;
  const UserError error = unknown_name("input", strays.front()->name, mapped(model.graph->inputs, &ValueInfo::name));
  throw UnfitPremises(fmt::format("`ranges` in the configuration: {}", error.what()));
}

void require_fit_measurements(Analyses& analyses, const Settings& settings) {
  if (!settings.measured) return;
  if (const std::optional<std::string> why = why_unfit(*settings.measured, analyses, !settings.skip_weights)) {
    throw UnfitPremises(
        fmt::format("{} was measured on another model: {}; measure this one", settings.measured->path, *why));
  }
}

}  // namespace onnxlint
