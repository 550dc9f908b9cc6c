#include "linter/structure/analyses.h"

#include <cxxabi.h>

#include <cstdlib>
#include <string>

#include "linter/progress/stopwatch.h"

namespace onnxlint {
namespace {

// The name of the class, without its namespaces.
std::string name_of(const std::type_info& type) {
  const std::unique_ptr<char, decltype(&std::free)> readable(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  const std::string name = readable ? readable.get() : type.name();
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

const void* Analyses::compute(const char* key, const std::type_info& type, Result (*make)(Analyses&)) {
  const Stopwatch::Account asker =
      stopwatch.is_running() ? stopwatch.switch_to(Timing::Kind::analysis, name_of(type)) : 0;
  Result result = make(*this);
  stopwatch.switch_to(asker);
  return results_.emplace_back(key, std::move(result)).second.get();
}

}  // namespace onnxlint
