#include "linter/platform/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "linter/platform/memory.h"
#include "linter/platform/spawn.h"
#include "linter/platform/windows/win32.h"

namespace onnxlint {
namespace {

constexpr DWORD killed = DBG_TERMINATE_PROCESS;

// It ends all that a guest has started once its handle closes, as it does when this process dies.
std::shared_ptr<void> job_around(HANDLE guest) {
  std::shared_ptr<void> job = win32::owned(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job.get(), guest);  // It fails if the guest has already ended.
  return job;
}

std::optional<Ending> ending_within(HANDLE process, DWORD milliseconds) {
  DWORD code = 0;
  if (WaitForSingleObject(process, milliseconds) != WAIT_OBJECT_0 || !GetExitCodeProcess(process, &code)) return {};
  const bool is_exception = code >> 28U == 0xC || code == EXCEPTION_BREAKPOINT;
  return Ending{is_exception || code == killed, static_cast<int>(code)};
}

}  // namespace

// libuv puts the child in a job that ends with this process.
Process::Process(const Command& command, const Wiring& wiring) : is_guest_(wiring.guest_channel != no_handle) {
  static std::mutex one_at_a_time;  // Or each would inherit the other's handles.
  const std::scoped_lock lock(one_at_a_time);
  spawn(command, wiring, [&](ProcessId id) {
    id_ = id;
    handle_ = win32::owned(OpenProcess(PROCESS_ALL_ACCESS, FALSE, static_cast<DWORD>(id)));
  });
  if (is_guest_) tie_ = job_around(handle_.get());
}

Process::Process(const std::function<void()>& /*body*/) { throw IoError("Windows has no `fork`"); }

Process::~Process() {
  kill();
  WaitForSingleObject(handle_.get(), INFINITE);
}

std::optional<Ending> Process::ending() const { return ending_within(handle_.get(), 0); }
Ending Process::wait() const { return ending_within(handle_.get(), INFINITE).value_or(Ending{.code = EXIT_FAILURE}); }

void Process::call_time() const {
  const HANDLE event = OpenEventW(EVENT_MODIFY_STATE, FALSE, win32::time_event_name(static_cast<DWORD>(id_)).c_str());
  if (!event) return kill();  // It is still starting, and so has no last words.
  SetEvent(win32::owned(event).get());
}

void Process::kill() const {
  if (is_guest_) TerminateJobObject(tie_.get(), killed);
  TerminateProcess(handle_.get(), killed);
}

std::uint64_t Process::peak_memory() const { return peak_mebibytes(id_); }

std::uint64_t Process::peak_memory_of_family() const {
  struct {
    DWORD assigned;
    DWORD listed;
    std::array<ULONG_PTR, 256> ids;
  } family{};
  QueryInformationJobObject(tie_.get(), JobObjectBasicProcessIdList, &family, sizeof family, nullptr);
  std::uint64_t largest = peak_memory();
  for (const ULONG_PTR id : std::span(family.ids).first(family.listed)) {
    largest = std::max(largest, peak_mebibytes(static_cast<ProcessId>(id)));
  }
  return largest;
}

std::string signal_in_words(int signal) {
  constexpr DWORD fail_fast = 0xC0000409;
  const auto code = static_cast<DWORD>(signal);
  const char* const meaning = code == EXCEPTION_ACCESS_VIOLATION                   ? ": Access violation"
                              : code == EXCEPTION_STACK_OVERFLOW                   ? ": Stack overflow"
                              : code == EXCEPTION_ILLEGAL_INSTRUCTION              ? ": Illegal instruction"
                              : code == EXCEPTION_INT_DIVIDE_BY_ZERO               ? ": Division by zero"
                              : code == STATUS_DLL_NOT_FOUND                       ? ": A DLL was not found"
                              : code == CONTROL_C_EXIT                             ? ": Interrupt"
                              : code == fail_fast || code == STATUS_FATAL_APP_EXIT ? ": Aborted"
                                                                                   : "";
  return fmt::format("status 0x{:08X}{}", code, meaning);
}

bool is_kill(int signal) { return static_cast<DWORD>(signal) == killed; }
bool is_from_outside(int signal) { return is_kill(signal) || static_cast<DWORD>(signal) == CONTROL_C_EXIT; }

void exit_quickly(int code) { std::_Exit(code); }

}  // namespace onnxlint
