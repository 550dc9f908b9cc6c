#include "linter/sizes/size_set.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace onnxlint {
namespace {

using Stretch = SizeSet::Stretch;

void shorten(std::string& pattern) {
  // A string first recurs in its own double at its period.
  if (pattern.size() > 1) pattern.resize((pattern + pattern).find(pattern, 1));
}

// `when_too_long` says what a size counts as if the patterns cannot be combined, given whether `a` has it.
template <class Keeps, class Fallback>
SizeSet combine(const SizeSet& a, const SizeSet& b, const Keeps& keeps, const Fallback& when_too_long) {
  SizeSet result{{}};
  std::size_t in_a = 0;
  std::size_t in_b = 0;
  for (std::int64_t first = 1; first <= SizeSet::horizon;) {
    const Stretch& x = a.stretches[in_a];
    const Stretch& y = b.stretches[in_b];
    const std::int64_t last = std::min(a.last_of(in_a), b.last_of(in_b));
    std::int64_t period = std::min(std::lcm(x.period(), y.period()), last - first + 1);
    const bool is_too_long = period > SizeSet::longest_period;
    if (is_too_long) period = x.period();
    std::string pattern(period, '0');
    for (std::int64_t size = first; size < first + period; ++size) {
      if (is_too_long ? when_too_long(x.has(size)) : keeps(x.has(size), y.has(size))) pattern[size % period] = '1';
    }
    result.append(first, last, std::move(pattern));
    in_a += a.last_of(in_a) == last ? 1 : 0;
    in_b += b.last_of(in_b) == last ? 1 : 0;
    first = last + 1;
  }
  return result;
}

}  // namespace

SizeSet SizeSet::from(std::int64_t first, std::optional<std::int64_t> last, std::int64_t step) {
  std::string pattern(step, '0');
  pattern[((first % step) + step) % step] = '1';
  first = std::clamp<std::int64_t>(first, 1, horizon + 1);
  const std::int64_t end = std::clamp(last.value_or(horizon), first - 1, horizon);
  SizeSet set{{}};
  set.append(1, first - 1, "0");
  set.append(first, end, std::move(pattern));
  set.append(end + 1, horizon, "0");
  return set;
}

void SizeSet::append(std::int64_t first, std::int64_t last, std::string pattern) {
  if (last < first) return;
  shorten(pattern);
  Stretch next{first, std::move(pattern)};
  const auto agrees_with = [&](const Stretch& other) {
    const std::int64_t end = std::min(last, first + std::lcm(next.period(), other.period()) - 1);
    std::int64_t size = first;
    while (size <= end && next.has(size) == other.has(size)) ++size;
    return size > end;
  };
  if (const Stretch uniform{first, next.has(first) ? "1" : "0"}; agrees_with(uniform)) next = uniform;
  if (stretches.empty() || !agrees_with(stretches.back())) stretches.push_back(std::move(next));
}

std::optional<std::int64_t> SizeSet::at_least(std::int64_t size) const {
  for (std::size_t index = 0; index < stretches.size(); ++index) {
    const std::int64_t start = std::max(size, stretches[index].first);
    for (std::int64_t at = start; at <= last_of(index) && at - start < stretches[index].period(); ++at) {
      if (stretches[index].has(at)) return at;
    }
  }
  return std::nullopt;
}

std::optional<std::int64_t> SizeSet::at_most(std::int64_t size) const {
  for (std::size_t index = stretches.size(); index-- > 0;) {
    const std::int64_t start = std::min(size, last_of(index));
    for (std::int64_t at = start; at >= stretches[index].first && start - at < stretches[index].period(); --at) {
      if (stretches[index].has(at)) return at;
    }
  }
  return std::nullopt;
}

std::vector<std::int64_t> SizeSet::first(std::size_t count) const {
  std::vector<std::int64_t> members;
  for (auto next = at_least(1); next && members.size() < count; next = at_least(*next + 1)) members.push_back(*next);
  return members;
}

std::int64_t SizeSet::count() const {
  std::int64_t total = 0;
  for (std::size_t index = 0; index < stretches.size(); ++index) {
    const Stretch& stretch = stretches[index];
    const std::int64_t length = last_of(index) - stretch.first + 1;
    total += length / stretch.period() * std::ranges::count(stretch.pattern, '1');
    for (std::int64_t offset = 0; offset < length % stretch.period(); ++offset)
      total += stretch.has(stretch.first + offset) ? 1 : 0;
  }
  return total;
}

SizeSet operator&(const SizeSet& a, const SizeSet& b) { return combine(a, b, std::logical_and(), std::identity()); }

SizeSet operator|(const SizeSet& a, const SizeSet& b) {
  return combine(a, b, std::logical_or(), [](bool) { return true; });
}

SizeSet operator-(const SizeSet& a, const SizeSet& b) {
  return combine(a, b, std::greater(), [](bool) { return false; });
}

bool operator==(const SizeSet& a, const SizeSet& b) {
  return combine(a, b, std::not_equal_to(), [](bool) { return true; }).is_empty();
}

}  // namespace onnxlint
