#include "linter/platform/memory.h"

#include "linter/platform/windows/win32.h"

namespace onnxlint {
namespace {

PROCESS_MEMORY_COUNTERS counters_of(HANDLE process) {
  PROCESS_MEMORY_COUNTERS counters{};
  K32GetProcessMemoryInfo(process, &counters, sizeof counters);
  return counters;
}

}  // namespace

void budget_memory(std::uint64_t mebibytes) {
  if (mebibytes == 0 || mebibytes >= beyond_any_machine) return;
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  // A guest leaves the job: interpreters and BLAS commit far more than they use.
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
  limits.ProcessMemoryLimit = counters_of(GetCurrentProcess()).PagefileUsage + (mebibytes << 20U);
  const auto job = win32::owned(CreateJobObjectW(nullptr, nullptr));
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job.get(), GetCurrentProcess());
}

std::uint64_t peak_mebibytes(int process) {
  const HANDLE handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(process));
  return handle ? counters_of(win32::owned(handle).get()).PeakWorkingSetSize >> 20U : 0;
}

std::shared_ptr<void> map_shared(const Descriptor& file, std::size_t size) {
  const auto mapping = win32::owned(
      CreateFileMappingW(win32::handle_of(file.get()), nullptr, PAGE_READWRITE, 0, static_cast<DWORD>(size), nullptr));
  void* const view = MapViewOfFile(mapping.get(), FILE_MAP_WRITE, 0, 0, size);
  win32::require(view != nullptr);
  return {view, UnmapViewOfFile};
}

}  // namespace onnxlint
