#include "rules/numerics/name_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>
#include <unordered_set>

namespace onnxlint::rules {
namespace {

constexpr std::uint64_t shortest_run = 3;

struct Counted {
  std::string_view before;
  std::uint64_t counter = 0;
  std::string_view after;

  [[nodiscard]] std::string with(std::uint64_t number) const { return fmt::format("{}{}{}", before, number, after); }
};

std::vector<Counted> counters_in(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  std::vector<Counted> found;
  for (std::size_t start = name.find_first_of(digits); start < name.size();) {
    const std::size_t end = std::min(name.find_first_not_of(digits, start), name.size());
    std::uint32_t counter = 0;
    std::from_chars(name.data() + start, name.data() + end, counter);
    found.push_back({name.substr(0, start), counter, name.substr(end)});
    start = name.find_first_of(digits, end);
  }
  return found;
}

}  // namespace

std::vector<std::string> fold_counters(std::span<const std::string> names) {
  std::unordered_set<std::string_view> left(names.begin(), names.end());
  std::vector<std::string> folded;
  for (const std::string& name : names) {
    if (!left.contains(name)) continue;
    Counted best;
    std::uint64_t longest = 0;
    for (const Counted& each : counters_in(name)) {
      // Leading zeros and huge numbers are not written back as they stood.
      if (each.with(each.counter) != name) continue;
      std::uint64_t length = 1;
      while (left.contains(each.with(each.counter + length))) ++length;
      if (length > longest) best = each;
      longest = std::max(longest, length);
    }
    if (longest < shortest_run) {
      left.erase(name);
      folded.push_back(name);
      continue;
    }
    for (std::uint64_t step = 0; step < longest; ++step) left.erase(best.with(best.counter + step));
    folded.push_back(fmt::format("{}{{{}..{}}}{}", best.before, best.counter, best.counter + longest - 1, best.after));
  }
  return folded;
}

}  // namespace onnxlint::rules
