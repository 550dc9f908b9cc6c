#include "linter/run/worker.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include "linter/platform/byte_source.h"
#include "linter/platform/huge_pages.h"
#include "linter/platform/interruption.h"
#include "linter/platform/sanitizer.h"

namespace onnxlint {
namespace {

// A job goes out as its number. Its result comes back as a length and that many bytes.
using Length = std::uint64_t;

std::uint64_t own_limit = 0;

// Limits the address space, over and above what the libraries and the parent's data already take.
void limit_memory(std::uint64_t mebibytes) {
  constexpr std::uint64_t beyond_any_machine = std::uint64_t{1} << 40U;
  // AddressSanitizer reserves terabytes, and cannot survive a refusal.
  if (address_sanitizer_is_on || mebibytes == 0 || mebibytes >= beyond_any_machine) return;
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t in_use = pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, in_use + (mebibytes << 20U));
  setrlimit(RLIMIT_AS, &limit);
}

void tie_to_parent(pid_t parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

[[noreturn]] void serve(int channel, const Work& work, std::uint64_t mebibytes, LastWords& last_words) {
  record_death_in(last_words);
  try {
    dup2(STDERR_FILENO, STDOUT_FILENO);  // Whatever a library prints must not get into a report.
    own_limit = mebibytes;
    limit_memory(mebibytes);
    use_huge_pages_for_arenas();
    for (std::size_t job = 0; recv(channel, &job, sizeof job, MSG_WAITALL) == sizeof job;) {
      std::string result = work(job);
      const Length length = result.size();
      result.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
      write_all(channel, result);
    }
  } catch (...) {
    die_of_exception();  // Nothing may unwind into the code that the parent was running.
  }
  exit_quickly(EXIT_SUCCESS);
}

}  // namespace

std::uint64_t memory_limit_of_this_worker() { return own_limit; }

void Worker::Unmap::operator()(Shared* shared) const { munmap(shared, sizeof(Shared)); }

Worker::Worker(const Work& work, std::uint64_t mebibytes, unsigned threads) {
  void* const shared = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw IoError(last_system_error());
  shared_.reset(new (shared) Shared);
  shared_->reading.threads = threads;

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw IoError(last_system_error());
  channel_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);

  std::signal(SIGCHLD, SIG_DFL);  // If it came to us ignored, no exit status could be had.
  const pid_t parent = getpid();
  process_ = fork();
  if (process_ < 0) throw IoError(last_system_error());
  if (process_ == 0) {
    tie_to_parent(parent);
    DeferredInterruption::restore_signals();
    channel_ = {};
    report_reading_to(shared_->reading);
    serve(far_end.get(), work, mebibytes, shared_->last_words);
  }
}

Worker::~Worker() {
  if (process_ == 0) return;
  send_signal(SIGKILL);
  reap();
}

void Worker::assign(std::size_t job) const {
  shared_->reading.reset();
  send(channel(), &job, sizeof job, MSG_NOSIGNAL);  // If the worker has died, `receive` says so.
}

bool Worker::receive() {
  std::array<char, std::size_t{64} << 10U> buffer;
  const ssize_t got = read(channel(), buffer.data(), buffer.size());
  if (got <= 0) return got < 0 && errno == EINTR;
  received_.append(buffer.data(), static_cast<std::size_t>(got));
  return true;
}

std::optional<std::string> Worker::take_result() {
  Length length = 0;
  if (received_.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, received_.data(), sizeof length);
  if (received_.size() - sizeof length < length) return std::nullopt;
  received_.erase(0, sizeof length);
  return std::exchange(received_, {});
}

void Worker::send_signal(int signal) const {
  if (process_ > 0) kill(process_, signal);
}

Death Worker::examine_death() {
  const int status = reap();
  LastWords words = shared_->last_words;
  words.exception.back() = words.activity.back() = '\0';  // The worker's memory may have been overrun.
  if (words.cause != CauseOfDeath::unknown) {
    return {words.cause, words.signal, words.exception.data(), words.activity.data(), words.node_id, words.node_offset};
  }
  if (WIFSIGNALED(status)) return {.cause = CauseOfDeath::signal, .code = WTERMSIG(status)};
  return {.cause = CauseOfDeath::exit, .code = WEXITSTATUS(status)};
}

bool Worker::dismiss() {
  shutdown(channel(), SHUT_WR);  // Closing would not do: younger workers hold copies of this end.
  return reap() == 0;
}

int Worker::reap() {
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  return status;
}

}  // namespace onnxlint
