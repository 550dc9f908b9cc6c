#include "plugins/process/child.h"

#include <fmt/format.h>

#include <stdexcept>
#include <thread>

#include "linter/model/wording.h"

namespace onnxlint::plugins {
namespace {

constexpr std::chrono::milliseconds tick{20};
constexpr std::size_t longest_line = std::size_t{16} << 20U;

std::string fate_of(const std::optional<Ending>& ending) {
  if (!ending) return "closed descriptor 3";
  if (!ending->is_by_signal) return fmt::format("ended with exit code {}", ending->code);
  return fmt::format("{} ({})", is_kill(ending->code) ? "was killed" : "crashed", signal_in_words(ending->code));
}

}  // namespace

Child::Child(const Launch& launch, const Limits& limits) : limits_(limits) {
  try {
    Ends ends = make_channel();
    process_.emplace(launch.command, Wiring{.guest_channel = ends.far.get()});
    channel_ = std::move(ends.near);
  } catch (const IoError& error) {
    throw std::runtime_error(fmt::format("cannot run {}: {}", quote(launch.command.arguments.front()), error.what()));
  }
}

void Child::write(std::string_view bytes) {
  while (send_some(channel_.get(), bytes) && !bytes.empty() && await(Direction::out)) {
  }
}

std::string Child::read_line() {
  std::size_t end = received_.find('\n', taken_);
  while (end == std::string::npos) {
    received_.erase(0, std::exchange(taken_, 0));
    if (received_.size() > longest_line)
      throw std::runtime_error("it broke the protocol with a line of more than 16 MiB");
    const std::size_t searched = received_.size();
    if (!await(Direction::in) || !receive_some(channel_.get(), received_)) fail_for_silence();
    end = received_.find('\n', searched);
  }
  const std::size_t begin = std::exchange(taken_, end + 1);
  return received_.substr(begin, end - begin);
}

std::string Child::read_bytes(std::uint64_t count) {
  while (received_.size() - taken_ < count) {
    received_.erase(0, std::exchange(taken_, 0));
    if (await(Direction::in) && receive_some(channel_.get(), received_)) continue;
    received_.clear();
    fail_for_silence();
  }
  return received_.substr(std::exchange(taken_, taken_ + count), count);
}

// A process that it started may keep the channel open after it has died.
bool Child::await(Direction direction) {
  for (bool has_ended = false;; has_ended = process_->ending().has_value()) {
    enforce_limits();
    if (progress_) progress_->stop_if_cancelled();
    if (!onnxlint::await(std::array{channel_.get()}, direction, has_ended ? 0 * tick : tick).empty()) return true;
    if (has_ended) return false;
  }
}

void Child::enforce_limits() {
  const auto now = std::chrono::steady_clock::now();
  if (limits_.seconds > 0 && std::chrono::duration<double>(now - started_).count() > limits_.seconds) {
    throw std::runtime_error(fmt::format("it did not answer within the time limit of {} s", limits_.seconds));
  }
  if (limits_.mebibytes == 0 || now - last_measured_ < tick) return;
  last_measured_ = now;
  require_within_limit(process_->peak_memory_of_family());
}

void Child::check_peak_memory() const { require_within_limit(process_->peak_memory()); }

void Child::require_within_limit(std::uint64_t mebibytes) const {
  if (limits_.mebibytes == 0 || mebibytes <= limits_.mebibytes) return;
  throw std::runtime_error(
      fmt::format("its process went over the memory limit of {} MiB, which `--memory-limit` sets", limits_.mebibytes));
}

void Child::fail_for_silence() const {
  constexpr auto patience = std::chrono::seconds(2) / tick;
  for (int ticks = 0; ticks < patience && !process_->ending(); ++ticks) std::this_thread::sleep_for(tick);
  const std::string_view rest = std::string_view(received_).substr(taken_);
  throw std::runtime_error(
      fmt::format("its process {} {}", fate_of(process_->ending()),
                  rest.empty() ? "before it had answered" : "in the middle of the line " + quote(rest)));
}

}  // namespace onnxlint::plugins
