#include "linter/platform/machine.h"

#include <cxxabi.h>
#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <thread>

namespace onnxlint {

unsigned usable_cores() {
  std::uint64_t cores = std::thread::hardware_concurrency();
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
  // A container sees every core of its host. More workers than its quota would only eat into the time limit.
  std::uint64_t quota = 0;
  std::uint64_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cores = std::min(cores, (quota + period - 1) / period);
  }
#endif
  return static_cast<unsigned>(std::max<std::uint64_t>(cores, 1));
}

std::string type_name(const std::type_info& type) {
  const std::unique_ptr<char, decltype(&std::free)> readable(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : type.name();
}

}  // namespace onnxlint
