#include "linter/platform/faults.h"

#include <csignal>
#include <thread>

#include "linter/platform/windows/win32.h"

namespace onnxlint {
namespace {

LPTOP_LEVEL_EXCEPTION_FILTER former_filter = nullptr;

// It is asked before the system searches the whole of the full stack for a handler.
LONG WINAPI on_first_chance(EXCEPTION_POINTERS* exception) {
  if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW) die(CauseOfDeath::stack_overflow);
  return EXCEPTION_CONTINUE_SEARCH;
}

LONG WINAPI on_exception(EXCEPTION_POINTERS* exception) {
  const DWORD code = exception->ExceptionRecord->ExceptionCode;
  if ((code & 0x80000000) != 0) die(CauseOfDeath::signal, static_cast<int>(code));
  // An uncaught exception of C++ comes this way too, and the C library passes it on to `std::terminate`.
  return former_filter ? former_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

void catch_faults() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  ULONG room_for_handler = 64 << 10;
  SetThreadStackGuarantee(&room_for_handler);
  AddVectoredExceptionHandler(1, on_first_chance);
  former_filter = SetUnhandledExceptionFilter(on_exception);
  std::signal(SIGABRT, [](int /*signal*/) { die(CauseOfDeath::signal, static_cast<int>(STATUS_FATAL_APP_EXIT)); });

  const std::wstring name = win32::time_event_name(GetCurrentProcessId());
  std::thread([event = win32::owned(CreateEventW(nullptr, TRUE, FALSE, name.c_str()))] {
    WaitForSingleObject(event.get(), INFINITE);
    die(CauseOfDeath::time_limit);
  }).detach();
}

void end_at_once() {
  TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace onnxlint
