#include "linter/platform/machine.h"

#include <cstdlib>
#include <ctime>

namespace onnxlint {

std::vector<std::string> program_arguments(int count, char** arguments) { return {arguments + 1, arguments + count}; }

std::optional<std::string> environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::chrono::nanoseconds processor_time() {
  return std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>>(std::clock());
}

}  // namespace onnxlint
