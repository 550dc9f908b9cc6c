#include "linter/platform/last_words.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <exception>
#include <new>

namespace onnxlint {
namespace {

// All that the signal handler knows.
LastWords* record = nullptr;
const Progress* watched = nullptr;
std::uintptr_t stack_top = 0;
std::uintptr_t stack_reach = 0;

// Everything from here to `on_signal` runs inside a signal handler, so it neither allocates nor locks.

template <std::size_t Size>
void copy_text(const char* text, std::array<char, Size>& into) {
  for (std::size_t i = 0; i + 1 < Size && text[i] != '\0'; ++i) into[i] = text[i];
}

[[noreturn]] void die(CauseOfDeath cause) {
  record->note(cause, *watched);
  _exit(EXIT_FAILURE);
}

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGALRM) die(CauseOfDeath::time_limit);
  record->signal = signal;
  const bool is_fault = signal == SIGSEGV && info->si_code > 0;  // Else it was sent, and has no address.
  const bool in_stack = is_fault && stack_top - reinterpret_cast<std::uintptr_t>(info->si_addr) < stack_reach;
  die(in_stack ? CauseOfDeath::stack_overflow : CauseOfDeath::signal);
}

void measure_stack() {
  constexpr rlim_t largest = rlim_t{1} << 30U;
  constexpr rlim_t guard_gap = rlim_t{1} << 20U;
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  if (stack.rlim_cur > largest) {
    stack.rlim_cur = largest;
    setrlimit(RLIMIT_STACK, &stack);
  }
  stack_top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  stack_reach = stack.rlim_cur + guard_gap;
}

}  // namespace

void LastWords::note(CauseOfDeath first_cause, const Progress& progress) {
  if (cause != CauseOfDeath::unknown) return;
  cause = first_cause;
  node_id = progress.node_id;
  node_offset = progress.node_offset;
  copy_text(progress.activity.load(), activity);
}

void LastWords::note_exception(const Progress& progress) {
  try {
    if (const std::exception_ptr current = std::current_exception()) std::rethrow_exception(current);
  } catch (const std::bad_alloc&) {
    note(CauseOfDeath::memory_limit, progress);
  } catch (const std::exception& error) {
    copy_text(error.what(), exception);
  } catch (...) {
    copy_text("not a `std::exception`", exception);
  }
  note(CauseOfDeath::exception, progress);
}

Death LastWords::read() const {
  LastWords words = *this;
  words.exception.back() = words.activity.back() = '\0';  // The worker's memory may have been overrun.
  return {cause, signal, words.exception.data(), words.activity.data(), node_id, node_offset};
}

void record_death_in(LastWords& words, const Progress& progress) {
  record = &words;
  watched = &progress;
  measure_stack();

  alignas(16) static std::array<char, std::size_t{64} << 10U> handler_stack;  // The usual one may have overflowed.
  const stack_t alternate{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&alternate, nullptr);

  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigfillset(&action.sa_mask);
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM}) {
    sigaction(signal, &action, nullptr);
    sigaddset(&handled, signal);
  }
  sigprocmask(SIG_UNBLOCK, &handled, nullptr);

  // Dying at once, rather than by `bad_alloc`, means that no `catch` can pass off the failure as an unknown fact.
  std::set_new_handler([] { die(CauseOfDeath::memory_limit); });
  std::set_terminate(die_of_exception);
}

void die_of_exception() {
  record->note_exception(*watched);
  _exit(EXIT_FAILURE);
}

}  // namespace onnxlint
