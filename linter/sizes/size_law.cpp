#include "linter/sizes/size_law.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "linter/text/mapped.h"
#include "linter/text/phrases.h"

namespace onnxlint {
namespace {

constexpr std::size_t most_sizes_listed = 4;
// Two sizes always lie on some progression.
constexpr std::int64_t fewest_for_a_step = 3;

// The members of `sizes` above the last size on which it disagrees with the pattern.
SizeSet regular_part(const SizeSet& sizes, const std::string& pattern) {
  const SizeSet expected = SizeSet::repeating(pattern) & SizeSet::from(1, sizes.greatest());
  const SizeSet disagreement = (expected - sizes) | (sizes - expected);
  return sizes & SizeSet::from(disagreement.at_most(SizeSet::horizon).value_or(0) + 1);
}

std::string best_pattern(const SizeSet& sizes) {
  const std::optional<std::int64_t> most = sizes.greatest();
  if (!most) return sizes.stretches.back().pattern;
  std::vector<std::string> candidates;
  if (const auto before = sizes.at_most(*most - 1); before && *most - *before <= SizeSet::longest_period)
    candidates.push_back(SizeSet::from(*most, {}, *most - *before).stretches.back().pattern);
  for (std::size_t index = 0; index < sizes.stretches.size(); ++index) {
    const SizeSet::Stretch& stretch = sizes.stretches[index];
    if (stretch.period() > 1 && sizes.last_of(index) - stretch.first >= 2 * stretch.period())
      candidates.push_back(stretch.pattern);
  }
  std::string best = "1";
  std::int64_t best_count = std::max(regular_part(sizes, best).count(), fewest_for_a_step - 1);
  for (const std::string& pattern : candidates) {
    const std::int64_t count = regular_part(sizes, pattern).count();
    if (count > best_count) std::tie(best, best_count) = std::pair(pattern, count);
  }
  return best;
}

std::string numbers_text(const std::vector<std::int64_t>& numbers) {
  return listed(mapped(numbers, [](std::int64_t number) { return std::to_string(number); }), "or", numbers.size());
}

std::string steps_text(const SizeLaw& law) {
  const std::int64_t step = law.step;
  const auto has = [&](std::int64_t remainder) { return std::ranges::binary_search(law.remainders, remainder % step); };
  const std::string multiple = fmt::format("a multiple of {}", step);
  if (step == 2) return has(0) ? "even" : "odd";
  if (law.remainders.size() == 1)
    return has(0) ? multiple : fmt::format("{} more than {}", law.remainders[0], multiple);

  std::int64_t below = 0;
  std::int64_t above = 0;
  while (has(step - below - 1)) ++below;
  while (has(above + 1)) ++above;
  if (has(0) && below + above + 1 == std::ssize(law.remainders)) {
    if (below == 0 || above == 0)
      return fmt::format("{}, or {}{} {}", multiple, below + above > 1 ? "up to " : "", below + above,
                         below == 0 ? "more" : "less");
    return fmt::format("between {} less and {} more than {}", below, above, multiple);
  }
  if (law.remainders.back() - law.remainders.front() + 1 == std::ssize(law.remainders))
    return fmt::format("between {} and {} more than {}", law.remainders.front(), law.remainders.back(), multiple);
  if (law.remainders.size() <= 2 * most_sizes_listed)
    return fmt::format("{} more than {}", numbers_text(law.remainders), multiple);
  return fmt::format("one of {} sizes in every {} (such as {})", law.remainders.size(), step, law.least);
}

std::string bounds_text(const SizeLaw& law) {
  // Of a pattern, the first member needs no mention if none before it is left out. The usual multiples get one anyway.
  const bool is_multiple = law.step > 2 && law.remainders == std::vector<std::int64_t>{0};
  const auto is_earlier = [&](std::int64_t remainder) { return (remainder == 0 ? law.step : remainder) < law.least; };
  const bool states_least = is_multiple || std::ranges::any_of(law.remainders, is_earlier);
  if (!law.most) return states_least ? fmt::format("at least {}", law.least) : "";
  if (law.most == law.least) return std::to_string(law.least);
  return states_least ? fmt::format("between {} and {}", law.least, *law.most) : fmt::format("at most {}", *law.most);
}

std::string others_text(const SizeSet& others) {
  const std::optional<std::int64_t> most = others.greatest();
  if (!most) return "";
  const std::int64_t least = *others.at_least(1);
  if (others.count() > 2 && others.count() == *most - least + 1) return fmt::format(" (or {} to {})", least, *most);
  if (std::cmp_less_equal(others.count(), most_sizes_listed))
    return fmt::format(" (or {})", numbers_text(others.first(most_sizes_listed)));
  return fmt::format(" (or certain sizes up to {})", *most);
}

}  // namespace

SizeLaw::SizeLaw(const SizeSet& sizes) : most(sizes.greatest()) {
  const std::string pattern = best_pattern(sizes);
  const SizeSet regular = regular_part(sizes, pattern);
  least = regular.at_least(1).value_or(1);
  others = sizes - regular;
  step = std::ssize(pattern);
  for (std::int64_t remainder = 0; remainder < step; ++remainder) {
    if (pattern[remainder] == '1') remainders.push_back(remainder);
  }
}

std::string in_words(const SizeLaw& law) {
  const std::string steps = law.step > 1 ? steps_text(law) : "";
  const std::string bounds = bounds_text(law);
  if (steps.empty() && bounds.empty()) return "any size";
  return steps + (steps.empty() || bounds.empty() ? "" : ", and ") + bounds + others_text(law.others);
}

}  // namespace onnxlint
