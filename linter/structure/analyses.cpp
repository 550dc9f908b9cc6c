#include "linter/structure/analyses.h"

#include <string>

#include "linter/platform/machine.h"

namespace onnxlint {
namespace {

// The name of the class, without its namespaces.
std::string name_of(const std::type_info& type) {
  const std::string name = type_name(type);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

const void* Analyses::compute(const char* key, const std::type_info& type, Result (*make)(Analyses&)) {
  model_.progress->stop_if_cancelled();
  Stopwatch& stopwatch = model_.progress->stopwatch;
  const Stopwatch::Account asker =
      stopwatch.is_running() ? stopwatch.switch_to(Timing::Kind::analysis, name_of(type)) : 0;
  Result result = make(*this);
  stopwatch.switch_to(asker);
  return results_.emplace_back(key, std::move(result)).second.get();
}

}  // namespace onnxlint
