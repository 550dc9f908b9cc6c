#include "linter/shapes/fault_log.h"

#include <algorithm>

namespace onnxlint {

void FaultLog::add(Fault fault, bool is_dormant, std::size_t evaluation) {
  Strength strength = fault.is_certain ? Strength::certain : Strength::doubtful;
  if (is_dormant) strength = Strength::dormant;
  Entry& entry = entries_[{fault.site.place.value_or(Place{}).offset, fault.kind}];
  if (!entry.faults.empty() && entry.evaluation != evaluation) {
    if (strength <= entry.strength) return;
    entry.faults.clear();
  }
  if (std::ranges::any_of(entry.faults, [&](const auto& known) { return known.first.message == fault.message; }))
    return;
  entry.evaluation = evaluation;
  entry.strength = std::max(entry.strength, strength);
  entry.faults.emplace_back(std::move(fault), strength);
}

void FaultLog::move_into(InferenceResults& results) {
  for (auto& [key, entry] : entries_) {
    for (auto& [fault, strength] : entry.faults) {
      (strength == Strength::dormant ? results.dormant_faults : results.faults).push_back(std::move(fault));
    }
  }
  entries_.clear();
}

}  // namespace onnxlint
