// Stands in for the pool of workers, since WebAssembly has no processes. npm/src/jobs.ts copies the memory before a
// batch of jobs, and puts it back after a trap and at the end. That isolates the jobs as `fork` does.

#include <emscripten.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "linter/workers/job.h"
#include "linter/workers/serve.h"
#include "npm/wasm/limits.h"

// clang-format off
EM_JS(void, host_do_jobs, (void* batch, int count, void* heap_end), { Module["jobs"].run(batch, count, heap_end >>> 0); });
EM_JS(void, host_keep, (const void* bytes, int size), { Module["jobs"].keep(bytes >>> 0, size >>> 0); });
EM_JS(int, host_size_of_kept, (), { return Module["jobs"].sizeOfKept(); });
EM_JS(void, host_give_back, (void* into), { Module["jobs"].giveBack(into >>> 0); });
// clang-format on

namespace onnxlint {
namespace {

using JobResult = std::variant<std::string, Death>;

/// Jobs with one memory limit.
struct Batch {
  const JobKind& kind;
  std::span<const Order> orders;
  const RunSetup& run;
  bool is_timed;
  std::uintptr_t heap_end;
  Progress progress;
  LastWords last_words;
};

std::string take_kept() {
  std::string bytes(static_cast<unsigned>(host_size_of_kept()), '\0');
  host_give_back(bytes.data());
  return bytes;
}

// A job leaves its reply. One that died leaves an empty reply, its last words, and the message of the trap.
JobResult take_result(const Watch& watch) {
  if (const std::string packed = take_kept(); !packed.empty()) {
    auto reply = packing::unpack<Reply>(packed);
    if (watch.stopwatch) watch.stopwatch->add(reply.timings);
    return std::move(reply.result);
  }
  LastWords words;
  std::memcpy(&words, take_kept().data(), sizeof words);
  Death death = words.read();
  if (std::string trap = take_kept(); death.cause == CauseOfDeath::exception && death.exception.empty()) {
    death.exception = std::move(trap);
  }
  return death;
}

}  // namespace

extern "C" EMSCRIPTEN_KEEPALIVE void onnxlint_do_job(void* address, unsigned index) {
  Batch& batch = *static_cast<Batch*>(address);
  const Order& order = batch.orders[index];
  batch.progress.mebibytes = order.limits.mebibytes;
  batch.progress.reading->reset();
  wasm::enforce(order.limits, batch.heap_end, batch.progress, batch.last_words);
  try {
    const Assignment assignment{.request = order.request, .is_timed = batch.is_timed};
    const std::string reply = packing::pack(do_job(batch.kind, assignment, {batch.run, batch.progress}));
    host_keep(reply.data(), static_cast<int>(reply.size()));
  } catch (...) {
    batch.last_words.note_exception(batch.progress);
    __builtin_trap();
  }
}

// The heap may be in any state, so this allocates nothing.
extern "C" EMSCRIPTEN_KEEPALIVE void onnxlint_keep_last_words(void* address, bool overflowed) {
  Batch& batch = *static_cast<Batch*>(address);
  batch.last_words.note(overflowed ? CauseOfDeath::stack_overflow : CauseOfDeath::exception, batch.progress);
  host_keep(nullptr, 0);
  host_keep(&batch.last_words, sizeof batch.last_words);
}

std::vector<JobResult> run_jobs(const JobKind& kind, std::span<const Order> orders, const RunSetup& run,
                                const Watch& watch) {
  std::vector<JobResult> results;
  while (results.size() < orders.size()) {
    const std::span<const Order> rest = orders.subspan(results.size());
    // Jobs keep the heap of those before them, so another memory limit needs a fresh one.
    const auto end = std::ranges::find_if(
        rest, [&](const Order& order) { return order.limits.mebibytes != rest.front().limits.mebibytes; });
    const bool is_timed = watch.stopwatch && watch.stopwatch->is_running();
    Batch batch{kind, {rest.begin(), end}, run, is_timed, reinterpret_cast<std::uintptr_t>(sbrk(0))};
    host_do_jobs(&batch, static_cast<int>(batch.orders.size()), sbrk(0));
    for (std::size_t left = batch.orders.size(); left > 0; --left) results.push_back(take_result(watch));
  }
  return results;
}

}  // namespace onnxlint
