#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace onnxlint::server {

/// All of the server's state belongs to the one thread that runs this. Slow work gets a thread of its own and copies of
/// what it needs, and hands its result back as an event.
class EventLoop {
 public:
  using Event = std::function<void()>;
  using Work = std::function<Event(const std::stop_token&)>;
  using Failed = std::function<void(const std::string& why)>;

  /// From any thread.
  void post(Event event);
  /// Unless a stop is requested first, the event that `work` returns is run, or `failed` if it throws.
  std::stop_source start(Work work, Failed failed);
  /// Stopped work counts until its thread has ended.
  [[nodiscard]] std::size_t running() const { return threads_.size(); }

  /// Runs the events that have come, or that come by then.
  void run_once(std::chrono::steady_clock::time_point deadline);
  /// Stops all work and waits for it.
  void finish();

 private:
  struct Thread {
    std::thread thread;
    std::stop_source stop;
  };

  std::mutex mutex_;
  std::condition_variable has_events_;
  std::vector<Event> events_;
  std::list<Thread> threads_;
};

}  // namespace onnxlint::server
