#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "linter/platform/descriptor.h"
#include "linter/progress/reading_meter.h"
#include "linter/run/last_words.h"

namespace onnxlint {

/// Does the job of the given number, inside a worker.
using Work = std::function<std::string(std::size_t)>;

/// Inside a worker, the MiB that it may take; 0 for any amount.
std::uint64_t memory_limit_of_this_worker();

/// How a worker ended in the middle of a job.
struct Death {
  CauseOfDeath cause = CauseOfDeath::unknown;
  int code = 0;           ///< The signal, or the exit code.
  std::string exception;  ///< Its message.
  std::string activity;   ///< Empty if the worker had no chance to say.
  std::uint32_t node_id = 0;
  std::uint32_t node_offset = 0;  ///< Zero if it was at no node.
};

/// A forked process that does one job after another. It sees memory as it was when it started, and it never outlives
/// this object or this process. For single-threaded programs only.
class Worker {
 public:
  /// It may take this many MiB, or any amount if that is zero, and read weights on this many threads. Throws `IoError`
  /// if the system refuses a process.
  Worker(const Work& work, std::uint64_t mebibytes, unsigned threads = 1);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void assign(std::size_t job) const;
  /// Becomes readable when `receive` has something to do.
  [[nodiscard]] int channel() const { return channel_.get(); }
  /// Takes in what has arrived. False if the worker has died.
  bool receive();
  /// The job's result, once all of it has arrived.
  std::optional<std::string> take_result();

  /// How far the job has come with its weights.
  [[nodiscard]] const ReadingMeter& reading() const { return shared_->reading; }

  void send_signal(int signal) const;
  /// Once `receive` has failed.
  Death examine_death();
  /// Lets an idle worker end. False if that went wrong, as when a sanitizer finds a leak.
  bool dismiss();

 private:
  struct Shared {
    LastWords last_words;
    ReadingMeter reading;
  };
  struct Unmap {
    void operator()(Shared* shared) const;
  };

  int reap();

  std::unique_ptr<Shared, Unmap> shared_;
  Descriptor channel_;
  pid_t process_ = 0;
  std::string received_;
};

}  // namespace onnxlint
