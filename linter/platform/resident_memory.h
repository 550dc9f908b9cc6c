#pragma once

#include <sys/types.h>

#include <cstdint>

namespace onnxlint::plugins {

/// The most MiB that the process has held in memory at any time; 0 if it has gone.
std::uint64_t peak_mebibytes(pid_t process);

/// The same for the largest of the processes in a group.
std::uint64_t peak_mebibytes_in_group(pid_t group);

}  // namespace onnxlint::plugins
