#include <algorithm>
#include <chrono>
#include <list>

#include "linter/platform/interruption.h"
#include "linter/platform/memory.h"
#include "linter/platform/sanitizer.h"
#include "linter/workers/job.h"
#include "linter/workers/serve.h"

namespace onnxlint {
namespace {

constexpr double tick_seconds = 0.1;
// A longer gap between two looks at the clock means that the run was suspended, which no job is charged for.
constexpr double longest_gap_seconds = 1;
// How long a worker that is out of time gets to say where it is.
constexpr double grace_seconds = 1;
// Each takes a file descriptor, of which 1024 are usual.
constexpr unsigned worker_ceiling = 512;
// More than a worker holds before its first job.
constexpr std::uint64_t idle_mebibytes = 64;

using JobResult = std::variant<std::string, Death>;

bool is_timed(const Watch& watch) { return watch.stopwatch && watch.stopwatch->is_running(); }

std::string result_of(Reply reply, const Watch& watch) {
  if (watch.stopwatch) watch.stopwatch->add(reply.timings);
  return std::move(reply.result);
}

JobResult do_here(const JobKind& kind, const Order& order, const RunSetup& run, const Watch& watch) {
  Progress progress{.threads = run.workers.count, .mebibytes = order.limits.mebibytes};
  const std::stop_callback cancel(watch.stop, [&] { progress.is_cancelled = true; });
  try {
    return result_of(do_job(kind, {.request = order.request, .is_timed = is_timed(watch)}, {run, progress}), watch);
  } catch (...) {
    progress.stop_if_cancelled();
    LastWords words;
    words.note_exception(progress);
    return words.read();
  }
}

WorkerProcess start_worker(const JobKind& kind, std::span<const Order> orders, const RunSetup& run) {
  if (run.workers.start == Workers::Start::fork) {
    // It has the set-up already, which is what makes it the quicker way.
    return WorkerProcess([&](WorkerLink& link) {
      serve(link, std::array{&kind}, [&](std::string_view /*recipe*/) -> const RunSetup& { return run; });
    });
  }
  std::vector<Handle> files;
  for (const Order& order : orders) {
    if (order.file != no_handle) files.push_back(order.file);
  }
  return WorkerProcess(std::move(files));
}

struct Slot {
  /// For the first of `orders`, and those after it that have the same memory limit.
  Slot(const JobKind& kind, std::span<const Order> orders, const RunSetup& run)
      : worker(start_worker(kind, orders, run)), mebibytes(orders.front().limits.mebibytes) {
    worker.link().send(packing::pack(Greeting{run.recipe, mebibytes, run.workers.count}));
  }

  /// Whether weights were read since the last call. Their size and the disk's speed are no fault of a model.
  bool has_read_on() {
    const std::uint64_t read = std::min(worker.link().reading().done.load(), worker.link().reading().allowance.load());
    return std::exchange(bytes_read, read) < read;
  }

  WorkerProcess worker;
  std::uint64_t mebibytes;
  std::optional<std::size_t> job;
  std::optional<double> seconds_left;
  std::uint64_t bytes_read = 0;
  bool is_out_of_time = false;
  bool is_out_of_memory = false;
};

class Pool {
 public:
  Pool(const JobKind& kind, std::span<const Order> orders, const RunSetup& run, const Watch& watch)
      : kind_(kind),
        orders_(orders),
        run_(run),
        watch_(watch),
        most_workers_(std::clamp(run.workers.count, 1U, worker_ceiling)),
        results_(orders.size()) {}

  std::vector<JobResult> run() {
    while (done_ < orders_.size()) {
      if (watch_.stop.stop_requested()) throw Cancelled();
      hand_out_jobs();
      collect_results();
      enforce_time_limits();
      if constexpr (!budget_is_binding) enforce_memory_limits();
      DeferredInterruption::check();
      if (watch_.on_progress) watch_.on_progress(progress());
    }
    // Without a sanitizer that has a verdict to give, killing the workers is quicker and as good.
    if constexpr (address_sanitizer_is_on) {
      for (Slot& slot : slots_) {
        if (!slot.worker.dismiss()) throw std::runtime_error("a worker process failed as it ended");
      }
    }
    return std::move(results_);
  }

 private:
  [[nodiscard]] RunProgress progress() const {
    RunProgress progress{.files = done_};
    for (const Slot& slot : slots_) {
      if (!slot.job) continue;
      progress.bytes_read += slot.worker.link().reading().done;
      progress.bytes_to_read += slot.worker.link().reading().total;
    }
    return progress;
  }

  void hand_out_jobs() {
    for (auto slot = slots_.begin(); slot != slots_.end() && next_ < orders_.size();) {
      // A worker keeps the heap of its earlier jobs, so another memory limit needs another worker.
      if (!slot->job && slot->mebibytes == orders_[next_].limits.mebibytes) assign(*slot);
      slot = slot->job ? std::next(slot) : slots_.erase(slot);
    }
    while (slots_.size() < most_workers_ && next_ < orders_.size()) {
      try {
        assign(slots_.emplace_back(kind_, orders_.subspan(next_), run_));
      } catch (const IoError& error) {
        if (slots_.empty()) throw std::runtime_error(std::string("cannot start a worker process: ") + error.what());
        most_workers_ = slots_.size();
      }
    }
  }

  void assign(Slot& slot) {
    const auto& [request, limits, file] = orders_[next_];
    slot.job = next_++;
    slot.bytes_read = 0;
    if (limits.seconds > 0) slot.seconds_left = limits.seconds;
    slot.worker.link().reading().reset();
    slot.worker.link().send(packing::pack(Assignment{std::string(kind_.name()), request, is_timed(watch_)}));
  }

  void collect_results() {
    std::vector<Handle> channels;
    std::vector<std::list<Slot>::iterator> owners;
    double patience = tick_seconds;
    for (auto slot = slots_.begin(); slot != slots_.end(); ++slot) {
      channels.push_back(slot->worker.link().channel());
      owners.push_back(slot);
      patience = std::clamp(slot->seconds_left.value_or(patience), 0.0, patience);
    }
    const auto at_most = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(patience));
    for (const std::size_t ready : await(channels, Direction::in, at_most)) {
      if (!hear_from(*owners[ready])) slots_.erase(owners[ready]);
    }
  }

  // Returns whether the worker is fit to go on.
  bool hear_from(Slot& slot) {
    if (slot.worker.link().receive()) {
      const std::optional<std::string> reply = slot.worker.link().take_message();
      if (!reply) return true;
      finish(slot, result_of(packing::unpack<Reply>(*reply), watch_));
      return !slot.is_out_of_time && !slot.is_out_of_memory;  // It has just made it, but the signal is on its way.
    }
    Death death = slot.worker.examine_death();
    if (slot.is_out_of_time) death.cause = CauseOfDeath::time_limit;
    if (slot.is_out_of_memory) death.cause = CauseOfDeath::memory_limit;
    finish(slot, std::move(death));
    return false;
  }

  void finish(Slot& slot, JobResult result) {
    if (!slot.job) return;
    results_[*slot.job] = std::move(result);
    slot.job.reset();
    slot.seconds_left.reset();
    ++done_;
  }

  void enforce_time_limits() {
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> gap = now - std::exchange(last_look_, now);
    for (Slot& slot : slots_) {
      if (!slot.seconds_left || (!slot.is_out_of_time && slot.has_read_on())) continue;
      *slot.seconds_left -= std::min(gap.count(), longest_gap_seconds);
      if (*slot.seconds_left > 0) continue;
      slot.is_out_of_time ? slot.worker.process().kill() : slot.worker.process().call_time();
      slot.is_out_of_time = true;
      slot.seconds_left = grace_seconds;
    }
  }

  void enforce_memory_limits() {
    for (Slot& slot : slots_) {
      if (!slot.job || slot.mebibytes == 0 || slot.mebibytes >= beyond_any_machine) continue;
      if (slot.worker.process().peak_memory() <= slot.mebibytes + idle_mebibytes) continue;
      slot.is_out_of_memory = true;
      slot.worker.process().kill();
    }
  }

  const JobKind& kind_;
  std::span<const Order> orders_;
  const RunSetup& run_;
  const Watch& watch_;
  std::size_t most_workers_;
  std::vector<JobResult> results_;
  std::list<Slot> slots_;
  std::size_t next_ = 0;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
};

}  // namespace

std::vector<JobResult> run_jobs(const JobKind& kind, std::span<const Order> orders, const RunSetup& run,
                                const Watch& watch) {
  std::vector<JobResult> results;
  if (run.workers.start == Workers::Start::none) {
    for (const Order& order : orders) {
      results.push_back(do_here(kind, order, run, watch));
      if (watch.on_progress) watch.on_progress({.files = results.size()});
    }
    return results;
  }
  std::optional<DeferredInterruption> interruption;
  if (run.workers.defers_interruption) interruption.emplace();
  results = Pool(kind, orders, run, watch).run();
  interruption.reset();
  DeferredInterruption::check();
  return results;
}

}  // namespace onnxlint
