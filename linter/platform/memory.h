#pragma once

#include <cstdint>

namespace onnxlint {

/// For a worker: from now on this process may take this many further MiB, or any amount if that is zero.
void budget_memory(std::uint64_t mebibytes);

/// The most MiB that a process has held in memory at any time; 0 if it has gone.
std::uint64_t peak_mebibytes(int process);
/// The same for the largest of the processes in a group.
std::uint64_t peak_mebibytes_in_group(int group);

}  // namespace onnxlint
