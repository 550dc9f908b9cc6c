#include "linter/progress/stopwatch.h"

#include <algorithm>
#include <utility>

namespace onnxlint {

void Stopwatch::start(Timing first) {
  timings_ = {std::move(first)};
  current_ = 0;
  since_ = std::chrono::steady_clock::now();
}

Stopwatch::Account Stopwatch::account(Timing::Kind kind, std::string_view name) {
  if (!is_running()) return 0;
  const auto found =
      std::ranges::find_if(timings_, [&](const Timing& timing) { return timing.kind == kind && timing.name == name; });
  const auto index = static_cast<Account>(found - timings_.begin());
  if (found == timings_.end()) timings_.push_back({.kind = kind, .name = std::string(name)});
  return index;
}

void Stopwatch::add(std::span<const Timing> timings) {
  if (!is_running()) return;
  for (const Timing& timing : timings) {
    const Account same = account(timing.kind, timing.name);
    timings_[same].time += timing.time;
  }
}

std::vector<Timing> Stopwatch::read() {
  switch_to(current_);
  return timings_;
}

Stopwatch::Account Stopwatch::book_and_switch(Account next) {
  const auto now = std::chrono::steady_clock::now();
  timings_[current_].time += now - std::exchange(since_, now);
  return std::exchange(current_, next);
}

}  // namespace onnxlint
