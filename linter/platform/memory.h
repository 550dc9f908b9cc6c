#pragma once

#include <cstdint>
#include <memory>

#include "linter/platform/descriptor.h"
#include "linter/platform/system.h"

namespace onnxlint {

/// In MiB.
inline constexpr std::uint64_t beyond_any_machine = std::uint64_t{1} << 40U;
/// Whether `budget_memory` is sure to hold. macOS has no such limit, and a job on Windows may refuse one.
inline constexpr bool budget_is_binding = this_system == System::unix_like;

/// For a worker: from now on this process may take this many further MiB, or any amount if that is zero.
void budget_memory(std::uint64_t mebibytes);

/// The most MiB that a process has held in memory at any time; 0 if it has gone.
std::uint64_t peak_mebibytes(int process);

/// The start of a file, for reading and writing. Without a file, zeros that only forks share. Throws `IoError`.
std::shared_ptr<void> map_shared(const Descriptor& file, std::size_t size);

}  // namespace onnxlint
