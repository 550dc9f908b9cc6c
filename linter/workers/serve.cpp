#include "linter/workers/serve.h"

#include <algorithm>
#include <cstdlib>

#include "linter/platform/memory.h"

namespace onnxlint {
namespace {

template <class Message>
Message next_message(WorkerLink& link) {
  while (true) {
    if (const std::optional<std::string> bytes = link.take_message()) return packing::unpack<Message>(*bytes);
    if (!link.receive()) exit_quickly(EXIT_SUCCESS);
  }
}

}  // namespace

Reply do_job(const JobKind& kind, const Assignment& assignment, const Task& task) {
  Stopwatch& stopwatch = task.progress.stopwatch;
  if (assignment.is_timed) stopwatch.start({.kind = Timing::Kind::step, .name = "loading"});
  return {kind.answer(assignment.request, task), assignment.is_timed ? stopwatch.read() : std::vector<Timing>()};
}

void serve(WorkerLink& link, std::span<const JobKind* const> kinds,
           const std::function<const RunSetup&(std::string_view recipe)>& set_up) {
  Progress progress;
  link.report(progress);
  try {
    const auto greeting = next_message<Greeting>(link);
    const Task task{set_up(greeting.recipe), progress};
    progress.threads = greeting.threads;
    progress.mebibytes = greeting.mebibytes;
    budget_memory(greeting.mebibytes);
    while (true) {
      const auto assignment = next_message<Assignment>(link);
      const auto kind = std::ranges::find(kinds, assignment.kind, &JobKind::name);
      if (kind == kinds.end()) throw std::logic_error("a worker knows no job called " + assignment.kind);
      std::string reply = packing::pack(do_job(**kind, assignment, task));
      link.send(std::move(reply));
    }
  } catch (...) {
    die_of_exception();  // Nothing may unwind into the code that a fork's parent was running.
  }
}

}  // namespace onnxlint
