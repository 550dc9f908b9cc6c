#include "plugins/process/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "linter/model/wording.h"
#include "linter/platform/byte_source.h"
#include "linter/platform/resident_memory.h"

namespace onnxlint::plugins {
namespace {

constexpr int channel_number = 3;
constexpr int lifeline_number = 4;
constexpr int most_descriptors = 1024;  // Enough for the largest pool of workers.
constexpr int tick_milliseconds = 20;
constexpr std::size_t longest_line = std::size_t{16} << 20U;

struct Ends {
  Descriptor near;
  Descriptor far;
};

// Out of the way of the numbers that the child gives them, and closed when it starts its program.
Ends set_aside(int result, const std::array<int, 2>& ends) {
  if (result != 0) throw IoError(last_system_error());
  const Ends original{Descriptor(ends[1]), Descriptor(ends[0])};
  const auto copy = [](const Descriptor& end) {
    return Descriptor(fcntl(end.get(), F_DUPFD_CLOEXEC, lifeline_number + 1));
  };
  return {copy(original.near), copy(original.far)};
}

// The near end writes.
Ends make_pipe() {
  std::array<int, 2> ends{};
  return set_aside(pipe(ends.data()), ends);
}

Ends make_socket() {
  std::array<int, 2> ends{};
  return set_aside(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), ends);
}

// A worker is killed without warning, and can tidy nothing up. When its end of the lifeline closes, the kernel kills
// the plugin's whole process group.
void tie_to_parent(const Descriptor& lifeline) {
  setpgid(0, 0);
  dup2(lifeline.get(), lifeline_number);
  fcntl(lifeline_number, F_SETOWN, -getpid());
#ifdef __linux__
  fcntl(lifeline_number, F_SETSIG, SIGKILL);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  fcntl(lifeline_number, F_SETFL, O_ASYNC);
}

// Returns only if that fails.
void become(const Launch& launch, const Descriptor& channel) {
  dup2(channel.get(), channel_number);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  for (int number = lifeline_number + 1; number < most_descriptors; ++number) fcntl(number, F_SETFD, FD_CLOEXEC);
  std::signal(SIGTTOU, SIG_IGN);  // Its group is not the terminal's.

  // A worker limits its address space, of which interpreters and BLAS reserve far more than they use. So
  // `Child` watches what is resident instead.
  rlimit memory{};
  getrlimit(RLIMIT_AS, &memory);
  memory.rlim_cur = memory.rlim_max;
  setrlimit(RLIMIT_AS, &memory);

  for (const auto& [name, value] : launch.variables) setenv(name.c_str(), value.c_str(), 0);
  std::vector<std::string> arguments = launch.arguments;
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t index = 0; index < arguments.size(); ++index) pointers[index] = arguments[index].data();
  execvp(pointers.front(), pointers.data());
}

}  // namespace

Child::Child(const Launch& launch, const Limits& limits) : limits_(limits) {
  try {
    start(launch);
  } catch (const IoError& error) {
    throw ChildError(fmt::format("cannot run {}: {}", quote(launch.arguments.front()), error.what()));
  }
}

void Child::start(const Launch& launch) {
  Ends channel = make_socket();
  Ends lifeline = make_pipe();
  Ends complaint = make_pipe();
  std::signal(SIGCHLD, SIG_DFL);  // If it came to us ignored, no exit status could be had.
  process_ = fork();
  if (process_ < 0) throw IoError(last_system_error());
  if (process_ == 0) {
    tie_to_parent(lifeline.far);
    become(launch, channel.far);
    const int cause = errno;
    std::ignore = ::write(complaint.near.get(), &cause, sizeof cause);
    _exit(EXIT_FAILURE);
  }
  complaint.near = {};
  if (int cause = 0; read_some(complaint.far.get(), reinterpret_cast<char*>(&cause), sizeof cause) > 0) {
    waitpid(process_, nullptr, 0);
    throw IoError(std::strerror(cause));
  }
  channel_ = std::move(channel.near);
  lifeline_ = std::move(lifeline.near);
}

Child::~Child() {
  kill(-process_, SIGKILL);
  kill(process_, SIGKILL);  // It may have left its group.
  while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Child::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(channel_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    } else if ((errno != EAGAIN && errno != EINTR) || !await(POLLOUT)) {
      return;
    }
  }
}

std::string Child::read_line() {
  std::size_t end = received_.find('\n', taken_);
  while (end == std::string::npos) {
    received_.erase(0, std::exchange(taken_, 0));
    if (received_.size() > longest_line) throw ChildError("it broke the protocol with a line of more than 16 MiB");
    std::array<char, std::size_t{64} << 10U> buffer;
    const ssize_t got = await(POLLIN) ? read(channel_.get(), buffer.data(), buffer.size()) : 0;
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) fail_for_silence();
    const std::size_t searched = received_.size();
    received_.append(buffer.data(), static_cast<std::size_t>(got));
    end = received_.find('\n', searched);
  }
  const std::size_t begin = std::exchange(taken_, end + 1);
  return received_.substr(begin, end - begin);
}

// A process that it started may keep the channel open after it has died.
bool Child::await(short event) {
  for (bool has_ended = false;; has_ended = fate().has_value()) {
    enforce_limits();
    pollfd waiting{.fd = channel_.get(), .events = event};
    if (poll(&waiting, 1, has_ended ? 0 : tick_milliseconds) > 0) return true;
    if (has_ended) return false;
  }
}

void Child::enforce_limits() {
  const auto now = std::chrono::steady_clock::now();
  if (limits_.seconds > 0 && std::chrono::duration<double>(now - started_).count() > limits_.seconds) {
    throw ChildError(fmt::format("it did not answer within the time limit of {} s", limits_.seconds));
  }
  if (limits_.mebibytes == 0 || now - last_measured_ < std::chrono::milliseconds(tick_milliseconds)) return;
  last_measured_ = now;
  require_within_limit(peak_mebibytes_in_group(process_));
  check_peak_memory();  // It may have left its group.
}

void Child::check_peak_memory() const { require_within_limit(peak_mebibytes(process_)); }

void Child::require_within_limit(std::uint64_t mebibytes) const {
  if (limits_.mebibytes == 0 || mebibytes <= limits_.mebibytes) return;
  throw ChildError(
      fmt::format("its process went over the memory limit of {} MiB, which `--memory-limit` sets", limits_.mebibytes));
}

std::optional<std::string> Child::fate() const {
  siginfo_t end{};
  // It is reaped later, so that its number stays its own.
  waitid(P_PID, static_cast<id_t>(process_), &end, WEXITED | WNOHANG | WNOWAIT);
  if (end.si_pid == 0) return std::nullopt;
  if (end.si_code == CLD_EXITED) return fmt::format("ended with exit code {}", end.si_status);
  return fmt::format("{} (signal {}: {})", end.si_status == SIGKILL ? "was killed" : "crashed", end.si_status,
                     strsignal(end.si_status));
}

void Child::fail_for_silence() const {
  constexpr int patience = 2000 / tick_milliseconds;
  for (int tick = 0; tick < patience && !fate(); ++tick) poll(nullptr, 0, tick_milliseconds);
  const std::string_view rest = std::string_view(received_).substr(taken_);
  throw ChildError(fmt::format("its process {} {}", fate().value_or("closed descriptor 3"),
                               rest.empty() ? "before it had answered" : "in the middle of the line " + quote(rest)));
}

}  // namespace onnxlint::plugins
