#include "linter/structure/analyses.h"

#include <string>

#include "linter/platform/machine.h"

namespace onnxlint {

const void* Analyses::compute(const char* key, const std::type_info& type, Result (*make)(Analyses&)) {
  model_.progress->stop_if_cancelled();
  Stopwatch& stopwatch = model_.progress->stopwatch;
  const std::string name = stopwatch.is_running() ? type_name(type) : "";
  // The name of the class, without its namespaces.
  const Stopwatch::Account asker =
      name.empty() ? 0 : stopwatch.switch_to(Timing::Kind::analysis, name.substr(name.rfind(':') + 1));
  Result result = make(*this);
  stopwatch.switch_to(asker);
  return results_.emplace_back(key, std::move(result)).second.get();
}

}  // namespace onnxlint
