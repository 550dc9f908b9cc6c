#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

namespace onnxlint {

/// Those of `main` in UTF-8, without the name of the program.
std::vector<std::string> program_arguments(int count, char** arguments);

/// Absent if it is empty too.
std::optional<std::string> environment_variable(const char* name);

/// How many cores this process may keep busy, given its affinity and its container's quota. At least 1.
unsigned usable_cores();

/// What the processor has spent on this process, the loading of its libraries included.
std::chrono::nanoseconds processor_time();

/// As the source spells it.
std::string type_name(const std::type_info& type);

}  // namespace onnxlint
