#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace onnxlint {

/// Sizes from 1 up, as stretches in each of which a pattern repeats. It is plain data.
struct SizeSet {
  /// Stands for "and so on": the sizes beyond it are taken to go on as those before it do.
  static constexpr std::int64_t horizon = std::int64_t{1} << 29;
  static constexpr std::int64_t longest_period = 1 << 14;

  struct Stretch {
    std::int64_t first = 1;  ///< It ends where the next begins.
    std::string pattern;     ///< `1` for a member and `0` for another size, at the size modulo its length.

    [[nodiscard]] std::int64_t period() const { return std::ssize(pattern); }
    [[nodiscard]] bool has(std::int64_t size) const { return pattern[size % period()] == '1'; }
  };

  std::vector<Stretch> stretches{{1, "1"}};

  /// `first`, `first + step` and so on. The step is at most `longest_period`.
  static SizeSet from(std::int64_t first, std::optional<std::int64_t> last = {}, std::int64_t step = 1);
  static SizeSet of(std::int64_t size) { return from(size, size); }
  static SizeSet repeating(std::string pattern) { return {{{1, std::move(pattern)}}}; }

  /// Continues the set, which must reach just to `first - 1`, as far as `last`. Start with no stretches.
  void append(std::int64_t first, std::int64_t last, std::string pattern);

  [[nodiscard]] bool has(std::int64_t size) const { return at_least(size) == size; }
  [[nodiscard]] bool is_empty() const { return !at_least(1); }
  [[nodiscard]] bool is_everything() const { return stretches.size() == 1 && stretches.front().pattern == "1"; }
  [[nodiscard]] bool is_finite() const { return stretches.back().pattern == "0"; }
  /// The nearest member on that side.
  [[nodiscard]] std::optional<std::int64_t> at_least(std::int64_t size) const;
  [[nodiscard]] std::optional<std::int64_t> at_most(std::int64_t size) const;
  /// Absent if it is empty or has no end.
  [[nodiscard]] std::optional<std::int64_t> greatest() const { return is_finite() ? at_most(horizon) : std::nullopt; }
  /// The least members, up to so many.
  [[nodiscard]] std::vector<std::int64_t> first(std::size_t count) const;
  /// Up to the horizon.
  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] std::int64_t last_of(std::size_t stretch) const {
    return stretch + 1 < stretches.size() ? stretches[stretch + 1].first - 1 : horizon;
  }
};

// Where two patterns together would repeat too seldom, an intersection or a union errs towards more members, and a
// difference towards fewer. So a size is never called refused for want of precision.
SizeSet operator&(const SizeSet& a, const SizeSet& b);
SizeSet operator|(const SizeSet& a, const SizeSet& b);
SizeSet operator-(const SizeSet& a, const SizeSet& b);
bool operator==(const SizeSet& a, const SizeSet& b);

}  // namespace onnxlint
