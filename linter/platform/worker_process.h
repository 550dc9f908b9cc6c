#pragma once

// The two ends of a worker: a process that exchanges messages with its parent, and shares a little memory with it.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linter/platform/last_words.h"
#include "linter/platform/process.h"
#include "linter/platform/system.h"

namespace onnxlint {

/// Whether this system can start a worker as a copy of the running process.
inline constexpr bool can_fork = this_system == System::unix_like;

class WorkerLink {
 public:
  /// The link to the parent, if these arguments of the program say that it was spawned as a worker.
  static std::optional<WorkerLink> from_arguments(std::span<const std::string> arguments);

  /// Does nothing more if the other end has gone, which `receive` then says.
  void send(std::string message) const;
  /// Becomes readable when `receive` need not wait.
  [[nodiscard]] Handle channel() const { return channel_.get(); }
  /// Takes in what has arrived. False if the other end has gone.
  bool receive() { return receive_some(channel(), received_); }
  /// The next message, once all of it has arrived.
  std::optional<std::string> take_message();
  /// How far the job has come with its weights.
  [[nodiscard]] ReadingMeter& reading() const { return shared_->reading; }

  /// In the worker: from now on the parent sees how `progress` reads, and where it was if the process dies.
  void report(Progress& progress) const;

 private:
  friend class WorkerProcess;

  struct Shared {
    LastWords last_words;
    ReadingMeter reading;
  };

  /// Without a file for the memory, only a fork shares it.
  WorkerLink(Descriptor channel, const Descriptor& memory);

  Descriptor channel_;
  std::shared_ptr<Shared> shared_;
  std::string received_;
};

/// The parent's end. The worker outlives neither this object nor the thread that made it. Both constructors throw
/// `IoError` if the system refuses a process.
class WorkerProcess {
 public:
  /// Runs this program anew, with the `handles` that messages will name.
  explicit WorkerProcess(std::vector<Handle> handles);
  /// Forks, and calls `serve` there, which must not return. For programs with one thread only.
  explicit WorkerProcess(const std::function<void(WorkerLink&)>& serve);

  [[nodiscard]] WorkerLink& link() { return *link_; }
  [[nodiscard]] const WorkerLink& link() const { return *link_; }
  [[nodiscard]] const Process& process() const { return *process_; }
  /// Once `receive` has failed.
  [[nodiscard]] Death examine_death() const;
  /// Lets an idle worker end. False if that went wrong, as when a sanitizer finds a leak.
  [[nodiscard]] bool dismiss() const;

 private:
  std::optional<WorkerLink> link_;
  std::optional<Process> process_;
};

}  // namespace onnxlint
