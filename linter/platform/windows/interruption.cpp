#include "linter/platform/interruption.h"

#include <atomic>

#include "linter/platform/windows/win32.h"

namespace onnxlint {
namespace {

std::atomic<bool> is_interrupted = false;

BOOL WINAPI note_interruption(DWORD event) {
  is_interrupted = true;
  return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

}  // namespace

void Interrupted::end_process() const { ExitProcess(CONTROL_C_EXIT); }

DeferredInterruption::DeferredInterruption() {
  is_interrupted = false;
  SetConsoleCtrlHandler(note_interruption, TRUE);
}

void DeferredInterruption::check() {
  if (is_interrupted) throw Interrupted(CTRL_C_EVENT);
}

void DeferredInterruption::restore_signals() { SetConsoleCtrlHandler(note_interruption, FALSE); }

}  // namespace onnxlint
