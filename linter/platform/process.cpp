// Neither reproc nor libuv can run code between `fork` and `exec`, which tying a child to its parent takes.

#include "linter/platform/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "linter/platform/interruption.h"
#include "linter/platform/memory.h"
#include "linter/platform/sanitizer.h"

#ifdef ONNXLINT_ADDRESS_SANITIZER
#include <sanitizer/lsan_interface.h>
#endif

namespace onnxlint {
namespace {

constexpr int channel_number = 3;
constexpr int lifeline_number = 4;
constexpr int most_descriptors = 1024;  // Enough for the largest pool of workers.

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> environment_for(const Command& command) {
  std::vector<std::string> entries;
  for (char* const* entry = environ; *entry; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : command.variables) {
    if (!std::getenv(name.c_str())) entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

// Out of the way of the numbers that a guest is given.
int set_aside(Handle handle) { return fcntl(handle, F_DUPFD_CLOEXEC, lifeline_number + 1); }

// The next two run between `fork` and `exec`, so they neither allocate nor lock.

void become_guest(Handle channel, Handle lifeline) {
  const int own_channel = set_aside(channel);
  const int own_lifeline = set_aside(lifeline);
  dup2(own_channel, channel_number);
  dup2(own_lifeline, lifeline_number);
  for (int number = lifeline_number + 1; number < most_descriptors; ++number) fcntl(number, F_SETFD, FD_CLOEXEC);

  // A worker is killed without warning, and can tidy nothing up. When its end of the lifeline closes, the kernel kills
  // the guest's whole process group.
  setpgid(0, 0);
  fcntl(lifeline_number, F_SETOWN, -getpid());
  fcntl(lifeline_number, F_SETSIG, SIGKILL);
  fcntl(lifeline_number, F_SETFL, O_ASYNC);
  std::signal(SIGTTOU, SIG_IGN);  // Its group is not the terminal's.

  // A worker limits its address space, of which interpreters and BLAS reserve far more than they use.
  rlimit memory{};
  getrlimit(RLIMIT_AS, &memory);
  memory.rlim_cur = memory.rlim_max;
  setrlimit(RLIMIT_AS, &memory);
}

void connect_streams(const Wiring& wiring) {
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), standard_input);
  dup2(wiring.output, standard_output);
  dup2(wiring.errors, standard_error);
  for (const Handle handle : wiring.inherited) fcntl(handle, F_SETFD, 0);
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

Process::Process(const Command& command, const Wiring& wiring) {
  std::vector<std::string> words = command.arguments;
  std::vector<std::string> entries = environment_for(command);
  const std::vector<char*> arguments = pointers_to(words);
  const std::vector<char*> environment = pointers_to(entries);
  const bool is_guest = wiring.guest_channel != no_handle;
  Ends lifeline = is_guest ? make_pipe() : Ends();
  lifeline_ = std::move(lifeline.far);
  Ends complaint = make_pipe();
  complaint.far = Descriptor(set_aside(complaint.far.get()));
  if (split()) {
    connect_streams(wiring);
    if (is_guest) become_guest(wiring.guest_channel, lifeline.near.get());
    execvpe(arguments.front(), arguments.data(), environment.data());
    const int cause = errno;
    std::ignore = write(complaint.far.get(), &cause, sizeof cause);
    _exit(EXIT_FAILURE);
  }
  complaint.far = {};
  if (int cause = 0; read_some(complaint.near.get(), reinterpret_cast<char*>(&cause), sizeof cause) > 0) {
    waitpid(id_, nullptr, 0);
    throw IoError(std::generic_category().message(cause));
  }
}

Process::Process(const std::function<void()>& body) {
  if (!split()) return;
  DeferredInterruption::restore_signals();
  dup2(standard_error, standard_output);
  body();
}

bool Process::split() {
  struct sigaction action{};
  sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);  // Otherwise no exit status could be had.
  const pid_t parent = getpid();
  // The signal comes when the starting thread ends, and a guest is kept for other threads. Its lifeline remains.
  const bool is_tied = !lifeline_.is_open() || syscall(SYS_gettid) == parent;
  id_ = checked(fork());
  if (id_ != 0) return false;
  if (is_tied) prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  return true;
}

Process::~Process() {
  kill();
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<Ending> Process::ending() const { return look_at(id_, WNOHANG); }
Ending Process::wait() const { return look_at(id_, 0).value_or(Ending{.code = EXIT_FAILURE}); }
void Process::call_time() const { ::kill(id_, SIGALRM); }

void Process::kill() const {
  if (lifeline_.is_open()) ::kill(-id_, SIGKILL);
  ::kill(id_, SIGKILL);  // A guest may have left its group.
}

std::uint64_t Process::peak_memory() const { return peak_mebibytes(id_); }
std::uint64_t Process::peak_memory_of_family() const { return std::max(peak_mebibytes_in_group(id_), peak_memory()); }

std::string signal_in_words(int signal) { return fmt::format("signal {}: {}", signal, strsignal(signal)); }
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
