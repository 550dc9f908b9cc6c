#include "server/event_loop.h"

#include <exception>
#include <utility>

namespace onnxlint::server {

void EventLoop::post(Event event) {
  const std::scoped_lock lock(mutex_);
  events_.push_back(std::move(event));
  has_events_.notify_one();
}

std::stop_source EventLoop::start(Work work, Failed failed) {
  const auto own = threads_.emplace(threads_.end());
  own->thread =
      std::thread([this, own, stop = own->stop.get_token(), work = std::move(work), failed = std::move(failed)] {
        Event done;
        try {
          done = work(stop);
        } catch (const std::exception& error) {
          done = [failed, why = std::string(error.what())] { failed(why); };
        }
        post([this, own, stop, done = std::move(done)] {
          own->thread.join();
          threads_.erase(own);
          if (!stop.stop_requested()) done();
        });
      });
  return own->stop;
}

void EventLoop::run_once(std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  has_events_.wait_until(lock, deadline, [&] { return !events_.empty(); });
  const std::vector<Event> events = std::exchange(events_, {});
  lock.unlock();
  for (const Event& event : events) event();
}

void EventLoop::finish() {
  for (Thread& each : threads_) each.stop.request_stop();
  for (Thread& each : threads_) each.thread.join();
  threads_.clear();
}

}  // namespace onnxlint::server
