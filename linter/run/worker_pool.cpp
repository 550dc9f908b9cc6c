#include "linter/run/worker_pool.h"

#include <poll.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <list>

#include "linter/platform/byte_source.h"
#include "linter/platform/interruption.h"
#include "linter/platform/sanitizer.h"

namespace onnxlint {
namespace {

constexpr double tick_seconds = 0.1;
// A longer gap between two looks at the clock means that the run was suspended, which no job is charged for.
constexpr double longest_gap_seconds = 1;
// How long a worker that is out of time gets to say where it is.
constexpr double grace_seconds = 1;
// Each takes a file descriptor, of which 1024 are usual.
constexpr unsigned worker_ceiling = 512;

struct Slot {
  Slot(const Work& work, std::uint64_t memory_limit, unsigned threads)
      : worker(work, memory_limit, threads), mebibytes(memory_limit) {}

  /// Whether weights were read since the last call. Their size and the disk's speed are no fault of a model.
  bool has_read_on() {
    const std::uint64_t read = std::min(worker.reading().done.load(), worker.reading().allowance.load());
    return std::exchange(bytes_read, read) < read;
  }

  Worker worker;
  std::uint64_t mebibytes;
  std::optional<std::size_t> job;
  std::optional<double> seconds_left;
  std::uint64_t bytes_read = 0;
  bool is_out_of_time = false;
};

class Pool {
 public:
  Pool(std::span<const Limits> limits, const Work& work, const PoolOptions& options)
      : limits_(limits),
        work_(work),
        options_(options),
        most_workers_(std::clamp(options.workers, 1U, worker_ceiling)),
        results_(limits.size()) {}

  std::vector<JobResult> run() {
    while (done_ < limits_.size()) {
      hand_out_jobs();
      collect_results();
      enforce_time_limits();
      DeferredInterruption::check();
      if (options_.on_progress) options_.on_progress(progress());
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
      progress.bytes_read += slot.worker.reading().done;
      progress.bytes_to_read += slot.worker.reading().total;
    }
    return progress;
  }

  void hand_out_jobs() {
    for (auto slot = slots_.begin(); slot != slots_.end() && next_ < limits_.size();) {
      // A worker keeps the heap of its earlier jobs, so another memory limit needs another worker.
      if (!slot->job && slot->mebibytes == limits_[next_].mebibytes) assign(*slot);
      slot = slot->job ? std::next(slot) : slots_.erase(slot);
    }
    while (slots_.size() < most_workers_ && next_ < limits_.size()) {
      try {
        assign(slots_.emplace_back(work_, limits_[next_].mebibytes, options_.workers));
      } catch (const IoError& error) {
        if (slots_.empty()) throw std::runtime_error(std::string("cannot start a worker process: ") + error.what());
        most_workers_ = slots_.size();
      }
    }
  }

  void assign(Slot& slot) {
    const Limits& limits = limits_[next_];
    slot.job = next_++;
    slot.bytes_read = 0;
    if (limits.seconds > 0) slot.seconds_left = limits.seconds;
    slot.worker.assign(*slot.job);
  }

  void collect_results() {
    std::vector<pollfd> channels;
    double patience = tick_seconds;
    for (const Slot& slot : slots_) {
      channels.push_back({.fd = slot.worker.channel(), .events = POLLIN});
      patience = std::clamp(slot.seconds_left.value_or(patience), 0.0, patience);
    }
    if (poll(channels.data(), channels.size(), static_cast<int>(std::ceil(patience * 1000))) <= 0) return;

    auto slot = slots_.begin();
    for (const pollfd& channel : channels) {
      slot = channel.revents == 0 || hear_from(*slot) ? std::next(slot) : slots_.erase(slot);
    }
  }

  // Returns whether the worker is fit to go on.
  bool hear_from(Slot& slot) {
    if (slot.worker.receive()) {
      std::optional<std::string> result = slot.worker.take_result();
      if (!result) return true;
      finish(slot, std::move(*result));
      return !slot.is_out_of_time;  // It has just made it, but the signal is on its way.
    }
    Death death = slot.worker.examine_death();
    if (slot.is_out_of_time) death.cause = CauseOfDeath::time_limit;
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
      slot.worker.send_signal(slot.is_out_of_time ? SIGKILL : SIGALRM);
      slot.is_out_of_time = true;
      slot.seconds_left = grace_seconds;
    }
  }

  std::span<const Limits> limits_;
  const Work& work_;
  const PoolOptions& options_;
  std::size_t most_workers_;
  std::vector<JobResult> results_;
  std::list<Slot> slots_;
  std::size_t next_ = 0;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
};

}  // namespace

std::vector<JobResult> run_in_workers(std::span<const Limits> limits, const Work& work, const PoolOptions& options) {
  const DeferredInterruption interruption;
  std::vector<JobResult> results = Pool(limits, work, options).run();
  DeferredInterruption::restore_signals();
  DeferredInterruption::check();
  return results;
}

}  // namespace onnxlint
