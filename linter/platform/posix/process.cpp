#include "linter/platform/process.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>

#include "linter/platform/interruption.h"
#include "linter/platform/memory.h"
#include "linter/platform/posix/dialect.h"
#include "linter/platform/sanitizer.h"
#include "linter/platform/spawn.h"

#ifdef __linux__
#include <sys/prctl.h>
#endif
#ifdef ONNXLINT_ADDRESS_SANITIZER
#include <sanitizer/lsan_interface.h>
#endif

namespace onnxlint {
namespace {

constexpr int most_descriptors = 1024;  // Enough for the largest pool of workers.

// Where it is ignored, no exit status can be had.
struct sigaction heeded_child_signal() {
  struct sigaction action{};
  sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler == SIG_IGN) action.sa_handler = SIG_DFL;
  return action;
}

// While one lives, a guest inherits none of this process's descriptors, nor a worker's limit on its address space, of
// which interpreters and BLAS reserve far more than they use.
class CleanSlate {
 public:
  CleanSlate() {
    getrlimit(RLIMIT_AS, &memory_);
    const rlimit lifted{.rlim_cur = memory_.rlim_max, .rlim_max = memory_.rlim_max};
    setrlimit(RLIMIT_AS, &lifted);
    for (Handle handle = standard_error + 1; handle < most_descriptors; ++handle) {
      if (fcntl(handle, F_GETFD) == 0) inheritable_.push_back(handle);
    }
    for (const Handle handle : inheritable_) fcntl(handle, F_SETFD, FD_CLOEXEC);
  }
  CleanSlate(const CleanSlate&) = delete;
  CleanSlate& operator=(const CleanSlate&) = delete;
  ~CleanSlate() {
    for (const Handle handle : inheritable_) fcntl(handle, F_SETFD, 0);
    setrlimit(RLIMIT_AS, &memory_);
  }

 private:
  rlimit memory_{};
  std::vector<Handle> inheritable_;
};

void reap(pid_t process) {
  while (waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
  }
}

// It is reaped later, so that its number stays its own.
std::optional<Ending> look_at(int process, int flags) {
  siginfo_t end{};
  while (waitid(P_PID, static_cast<id_t>(process), &end, WEXITED | WNOWAIT | flags) < 0 && errno == EINTR) {
  }
  if (end.si_pid == 0) return std::nullopt;
  return Ending{end.si_code != CLD_EXITED, end.si_status};
}

}  // namespace

Process::Process(const Command& command, const Wiring& wiring) : is_guest_(wiring.guest_channel != no_handle) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  std::optional<CleanSlate> slate;
  if (is_guest_) slate.emplace();
  // libuv resets the signal's handler, which may be that of a program that embeds us.
  const struct sigaction former = heeded_child_signal();
  const absl::Cleanup restore = [&] { sigaction(SIGCHLD, &former, nullptr); };
  spawn(command, wiring, [&](ProcessId id) { id_ = id; });
  try {
    tie_ = dialect::tie(is_guest_ ? -id_ : id_);
  } catch (const IoError&) {
    kill();
    reap(id_);
    throw;
  }
}

#ifdef __linux__
Process::Process(const std::function<void()>& body) {
  const struct sigaction heeded = heeded_child_signal();
  sigaction(SIGCHLD, &heeded, nullptr);
  const pid_t parent = getpid();
  id_ = checked(fork());
  if (id_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  DeferredInterruption::restore_signals();
  dup2(standard_error, standard_output);
  body();
}
#else
Process::Process(const std::function<void()>& /*body*/) { throw IoError("`fork` is not safe on this system"); }
#endif

Process::~Process() {
  kill();
  reap(id_);
}

std::optional<Ending> Process::ending() const { return look_at(id_, WNOHANG); }
Ending Process::wait() const { return look_at(id_, 0).value_or(Ending{.code = EXIT_FAILURE}); }
void Process::call_time() const { ::kill(id_, SIGALRM); }

void Process::kill() const { ::kill(is_guest_ ? -id_ : id_, SIGKILL); }

std::uint64_t Process::peak_memory() const { return peak_mebibytes(id_); }
std::uint64_t Process::peak_memory_of_family() const {
  return std::max(dialect::peak_mebibytes_in_group(id_), peak_memory());
}

std::string signal_in_words(int signal) {
  const std::string_view name = strsignal(signal);
  return fmt::format("signal {}: {}", signal, name.substr(0, name.find(':')));  // macOS adds the number.
}

bool is_kill(int signal) { return signal == SIGKILL; }

bool is_from_outside(int signal) {
  return is_kill(signal) || signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGXCPU;
}

void exit_quickly(int code) {
#ifdef ONNXLINT_ADDRESS_SANITIZER
  __lsan_do_leak_check();
#endif
  std::_Exit(code);
}

}  // namespace onnxlint
