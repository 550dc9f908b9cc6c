#include "linter/sizes/region.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <set>

#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

// The second stands for the greatest, and the last is a multiple of all the usual strides and windows.
constexpr auto telling_sizes = std::to_array<std::int64_t>({1, 0, 2, 3, 7, 12, 32, 37, 64, 101, 224, 26880});

std::int64_t member_near(const SizeSet& sizes, std::int64_t wanted) {
  const std::optional<std::int64_t> above = wanted == 0 ? sizes.greatest() : sizes.at_least(wanted);
  return above ? *above : sizes.greatest().value_or(sizes.at_least(1001).value_or(1));
}

std::int64_t total_of(const Point& point) { return std::reduce(point.begin(), point.end()); }

}  // namespace

Region Region::everything(std::size_t axes) {
  Region region{.sizes = std::vector<SizeSet>(axes)};
  for (std::size_t axis = 0; axis < axes; ++axis) region.stand_ins.push_back(Formula::of_axis(axis));
  return region;
}

Point Region::corner() const {
  return mapped(sizes, [](const SizeSet& each) { return each.at_least(1).value_or(0); });
}

Point Region::completed(const Point& point) const {
  return mapped(stand_ins, [&](const Formula& size) { return size.at(point).value_or(0); });
}

bool Region::for_each_choice(std::span<const std::size_t> axes, std::size_t budget,
                             const std::function<void(const Point&)>& visit) const {
  Point point = corner();
  double choices = 1;
  for (const std::size_t axis : axes) choices *= static_cast<double>(sizes[axis].count());
  if (choices <= static_cast<double>(budget)) {
    const auto advances = [&](std::size_t axis) {
      const std::optional<std::int64_t> next = sizes[axis].at_least(point[axis] + 1);
      point[axis] = next.value_or(sizes[axis].at_least(1).value_or(0));
      return next.has_value();
    };
    do {
      visit(point);
    } while (std::ranges::any_of(axes, advances));
    return true;
  }
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): reports must repeat.
  const std::size_t wanted = axes.size() == 1 && budget <= usual_choices ? telling_sizes.size() : budget;
  for (std::size_t choice = 0; choice < wanted; ++choice) {
    for (const std::size_t axis : axes) {
      std::int64_t size = telling_sizes.at(choice < telling_sizes.size() ? choice : random() % telling_sizes.size());
      if (choice >= usual_choices) size = 1 + (static_cast<std::int64_t>(random()) % member_near(sizes[axis], 0));
      point[axis] = member_near(sizes[axis], size);
    }
    visit(point);
  }
  return false;
}

Region::Search Region::find_failure(const Constraint& constraint, std::size_t budget) const {
  std::vector<std::size_t> own = constraint.axes();
  if (own.empty()) return {constraint.holds_at(corner()) ? std::nullopt : std::optional(completed(corner()))};

  std::set<std::size_t> involved(own.begin(), own.end());
  std::vector<const Constraint*> binding;
  for (const Constraint& relation : relations) {
    const std::vector<std::size_t> axes = relation.axes();
    if (std::ranges::find_first_of(axes, own) == axes.end()) continue;
    binding.push_back(&relation);
    involved.insert(axes.begin(), axes.end());
  }
  // With the widest axis solved, the choices of the others are most likely to be few enough to try them all.
  std::ranges::stable_sort(own, std::greater(), [&](std::size_t axis) { return sizes[axis].count(); });
  Search search{.is_exhaustive = false};
  for (const std::size_t axis : own) {
    bool is_exact = true;
    const auto try_line = [&](Point point) {
      const Solution solution = solve(constraint, axis, point);
      is_exact = is_exact && solution.is_exact;
      SizeSet failing = sizes[axis] - solution.sizes;
      for (std::size_t i = 0; i < binding.size() && !failing.is_empty(); ++i)
        failing = failing & solve(*binding[i], axis, point).sizes;
      if (failing.is_empty()) return;
      point[axis] = *failing.at_least(1);
      if (!search.failure || total_of(point) < total_of(*search.failure)) search.failure = std::move(point);
    };
    const std::vector<std::size_t> all(involved.begin(), involved.end());
    search.is_exhaustive = for_each_choice(all_but(all, axis), budget, try_line) && is_exact;
    if (search.is_exhaustive) break;
  }
  if (search.failure) search.failure = completed(*search.failure);
  return search;
}

std::vector<std::size_t> all_but(std::span<const std::size_t> axes, std::size_t axis) {
  std::vector<std::size_t> others;
  std::ranges::remove_copy(axes, std::back_inserter(others), axis);
  return others;
}

}  // namespace onnxlint
