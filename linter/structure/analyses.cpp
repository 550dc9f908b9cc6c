#include "linter/structure/analyses.h"

#include <atomic>
#include <string>
#include <utility>

#include "linter/platform/machine.h"

namespace onnxlint {

std::size_t Analyses::new_slot() {
  static std::atomic<std::size_t> count = 0;
  return count++;
}

const void* Analyses::compute(std::size_t slot, const std::type_info& type, Result (*make)(Analyses&)) {
  model_.progress->stop_if_cancelled();
  Stopwatch& stopwatch = model_.progress->stopwatch;
  const std::string name = stopwatch.is_running() ? type_name(type) : "";
  // The name of the class, without its namespaces.
  const Stopwatch::Account asker =
      name.empty() ? 0 : stopwatch.switch_to(Timing::Kind::analysis, name.substr(name.rfind(':') + 1));
  Result result = make(*this);
  stopwatch.switch_to(asker);
  if (slot >= by_slot_.size()) by_slot_.resize(slot + 1);
  return by_slot_[slot] = results_.emplace_back(std::move(result)).get();
}

}  // namespace onnxlint
