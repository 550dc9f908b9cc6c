#include "linter/platform/memory.h"

#include <libproc.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>

#include "linter/platform/posix/dialect.h"

namespace onnxlint {

// The system enforces no such limit, so it is left to the parent's watch.
void budget_memory(std::uint64_t /*mebibytes*/) {}

std::uint64_t peak_mebibytes(int process) {
  rusage_info_v4 usage{};
  proc_pid_rusage(process, RUSAGE_INFO_V4, reinterpret_cast<rusage_info_t*>(&usage));
  return usage.ri_lifetime_max_phys_footprint >> 20U;
}

std::uint64_t dialect::peak_mebibytes_in_group(pid_t group) {
  std::array<pid_t, 256> members{};
  proc_listpgrppids(group, members.data(), sizeof members);
  std::uint64_t largest = 0;
  for (const pid_t member : members) {
    if (member > 0) largest = std::max(largest, peak_mebibytes(member));
  }
  return largest;
}

}  // namespace onnxlint
