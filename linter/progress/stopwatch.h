#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint {

/// The time spent on one thing.
struct Timing {
  enum class Kind : std::uint8_t {
    phase,  ///< Of the run, in the main process.
    step,   ///< Of the work on one file, besides its analyses and rules.
    analysis,
    rule,
  };

  Kind kind = Kind::phase;
  std::string name;
  std::chrono::nanoseconds time{};
};

/// Books each moment of one thread to one account, for `--timings`. Until it is started, it reads no clock.
class Stopwatch {
 public:
  using Account = std::size_t;

  /// Forgets all accounts, and opens the first with the time that has gone into it already.
  void start(Timing first);
  [[nodiscard]] bool is_running() const { return !timings_.empty(); }

  Account account(Timing::Kind kind, std::string_view name);
  [[nodiscard]] Account current() const { return current_; }
  /// Returns the account that it leaves.
  Account switch_to(Account next) { return is_running() ? book_and_switch(next) : next; }
  Account switch_to(Timing::Kind kind, std::string_view name) { return switch_to(account(kind, name)); }
  /// The time until the next phase goes to this one, which may have been begun before.
  void begin_phase(std::string_view name) { switch_to(Timing::Kind::phase, name); }

  /// Takes in what a worker measured.
  void add(std::span<const Timing> timings);
  /// The accounts up to now, in the order of their opening.
  std::vector<Timing> read();

 private:
  Account book_and_switch(Account next);

  std::vector<Timing> timings_;
  Account current_ = 0;
  std::chrono::steady_clock::time_point since_;
};

}  // namespace onnxlint
