#include <sys/wait.h>

#include <cerrno>
#include <csignal>

#include "linter/platform/posix/dialect.h"
#include "linter/platform/spawn.h"

namespace onnxlint::dialect {
namespace {

// The kernel cannot be asked to kill a child with its parent, so a shell waits for this process's end of a pipe to
// close.
class Watchdog {
 public:
  explicit Watchdog(pid_t victims) : lifeline_(make_pipe()) {
    const Command watch{{"/bin/sh", "-c", "read -r line <&3; kill -s KILL -- $0 2>&-", std::to_string(victims)}};
    spawn(watch, {.guest_channel = lifeline_.near.get()}, [&](ProcessId id) { id_ = id; });
    lifeline_.near = {};
  }
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog() {
    kill(id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

 private:
  Ends lifeline_;
  pid_t id_ = 0;
};

}  // namespace

std::shared_ptr<void> tie(pid_t victims) { return std::make_shared<Watchdog>(victims); }

}  // namespace onnxlint::dialect
