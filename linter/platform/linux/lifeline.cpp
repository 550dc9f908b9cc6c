#include <fcntl.h>

#include <csignal>

#include "linter/platform/posix/dialect.h"

namespace onnxlint::dialect {

// A worker is killed without warning, and can tidy nothing up. But once either end of this pipe closes, the kernel
// sends the signal that the other end asks for.
std::shared_ptr<void> tie(pid_t victims) {
  auto lifeline = std::make_shared<Ends>(make_pipe());
  for (const Handle end : {lifeline->near.get(), lifeline->far.get()}) {
    fcntl(end, F_SETOWN, victims);
    fcntl(end, F_SETSIG, SIGKILL);
    fcntl(end, F_SETFL, O_ASYNC);
  }
  return lifeline;
}

}  // namespace onnxlint::dialect
