#include "linter/platform/faults.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace onnxlint {
namespace {

std::uintptr_t stack_top = 0;
std::uintptr_t stack_reach = 0;

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGALRM) die(CauseOfDeath::time_limit);
  const bool is_fault =
      (signal == SIGSEGV || signal == SIGBUS) && info->si_code > 0;  // Else it was sent, and has no address.
  const bool in_stack = is_fault && stack_top - reinterpret_cast<std::uintptr_t>(info->si_addr) < stack_reach;
  die(in_stack ? CauseOfDeath::stack_overflow : CauseOfDeath::signal, signal);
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

void catch_faults() {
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
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
}

void end_at_once() { _exit(EXIT_FAILURE); }

}  // namespace onnxlint
