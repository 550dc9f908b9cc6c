#include "linter/platform/interruption.h"

#include <array>
#include <csignal>
#include <optional>

namespace onnxlint {
namespace {

struct Deferred {
  int signal;
  std::optional<struct sigaction> former;
};

std::array<Deferred, 3> deferred{{{SIGINT}, {SIGTERM}, {SIGHUP}}};
volatile std::sig_atomic_t noted = 0;

}  // namespace

void Interrupted::end_process() const { std::raise(signal); }

DeferredInterruption::DeferredInterruption() {
  noted = 0;
  struct sigaction note{};
  note.sa_handler = [](int signal) { noted = signal; };
  for (auto& [signal, former] : deferred) {
    sigaction(signal, nullptr, &former.emplace());
    if (former->sa_handler != SIG_IGN) sigaction(signal, &note, nullptr);  // As under `nohup`.
  }
}

void DeferredInterruption::check() {
  if (noted != 0) throw Interrupted(noted);
}

void DeferredInterruption::restore_signals() {
  for (auto& [signal, former] : deferred) {
    if (former) sigaction(signal, &*former, nullptr);
    former.reset();
  }
}

}  // namespace onnxlint
