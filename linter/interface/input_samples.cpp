#include "linter/interface/input_samples.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

namespace onnxlint {
namespace {

using Outcome = SizeComparison::Outcome;

// A size is `unit` times a number from `least` to `most`.
struct Scale {
  std::int64_t unit;
  std::int64_t least;
  std::int64_t most;
  int samples;
};

// The second meets every remainder of the usual strides, and the last is a multiple of them all.
constexpr auto scales = std::to_array<Scale>({{1, 2, 31, 48}, {1, 33, 1100, 256}, {64, 1, 29, 48}, {26880, 1, 29, 48}});
constexpr int solving_rounds = 3;

std::vector<std::size_t> axes_only_in(const Formula& formula, const Formula& other) {
  std::vector<std::size_t> axes;
  std::ranges::set_difference(formula.axes(), other.axes(), std::back_inserter(axes));
  return axes;
}

// Meets the equations that say what an axis is. Others, such as "the height is even", hold only by chance.
class Solver {
 public:
  Solver(std::size_t axis_count, std::span<const Equation> equations) : leaders_(axis_count) {
    std::iota(leaders_.begin(), leaders_.end(), std::size_t{0});
    for (const auto& [left, right] : equations) {
      if (left.lone_axis().has_value() == right.lone_axis().has_value()) equate_axes(left, right);
    }
    for (std::size_t axis = 0; axis < axis_count; ++axis) stand_ins_.push_back(Formula::of_axis(leader_of(axis)));
    for (const Equation& equation : equations) {
      Formula left = equation.left.in_terms_of(stand_ins_);
      Formula right = equation.right.in_terms_of(stand_ins_);
      if (left == right) continue;
      if (right.lone_axis()) std::swap(left, right);
      if (const std::optional<std::size_t> axis = left.lone_axis(); axis && !axes_only_in(left, right).empty())
        definitions_.emplace_back(*axis, right);
      remaining_.push_back({std::move(left), std::move(right)});
    }
  }

  // Returns whether all equations hold afterwards.
  bool adjust(std::vector<std::int64_t>& sizes) {
    for (int round = 0; round < solving_rounds; ++round) {
      for (const auto& [axis, size] : definitions_) sizes[axis] = std::max<std::int64_t>(size.at(sizes).value_or(0), 0);
    }
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) sizes[axis] = sizes[leader_of(axis)];
    return std::ranges::all_of(remaining_,
                               [&](const Equation& each) { return each.left.at(sizes) == each.right.at(sizes); });
  }

 private:
  // `a` and `b`, but also `(height1+1)//2` and `(height2+1)//2`.
  void equate_axes(const Formula& left, const Formula& right) {
    const std::vector<std::size_t> lefts = axes_only_in(left, right);
    const std::vector<std::size_t> rights = axes_only_in(right, left);
    for (std::size_t index = 0; lefts.size() == rights.size() && index < lefts.size(); ++index) {
      const std::size_t leader = leader_of(lefts[index]);
      leaders_[leader_of(rights[index])] = leader;
    }
  }

  std::size_t leader_of(std::size_t axis) {
    while (leaders_[axis] != axis) axis = leaders_[axis] = leaders_[leaders_[axis]];
    return axis;
  }

  std::vector<std::size_t> leaders_;  // A forest of the axes that are equal.
  std::vector<Formula> stand_ins_;
  std::vector<std::pair<std::size_t, Formula>> definitions_;
  std::vector<Equation> remaining_;
};

struct Tally {
  int less = 0;
  int equal = 0;
  int greater = 0;

  [[nodiscard]] int different() const { return less + greater; }
  // Two unrelated sizes agree by chance now and then.
  [[nodiscard]] bool mostly_differs() const { return different() >= 3 * equal; }
};

}  // namespace

InputSamples::InputSamples(std::size_t axis_count, std::span<const Equation> equations) {
  Solver solver(axis_count, equations);
  std::mt19937 random;  // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): reports must repeat.
  std::vector<std::vector<Sizes>> failed;
  for (const Scale& scale : scales) {
    scales_.emplace_back();
    failed.emplace_back();
    for (int sample = 0; sample < scale.samples; ++sample) {
      Sizes sizes(axis_count);
      for (std::int64_t& size : sizes)
        size = scale.unit * (scale.least + static_cast<std::int64_t>(random()) % (scale.most - scale.least + 1));
      const bool meets_equations = solver.adjust(sizes);
      (meets_equations ? scales_ : failed).back().push_back(std::move(sizes));
    }
  }
  meet_equations_ = !std::ranges::all_of(scales_, &std::vector<Sizes>::empty);
  if (!meet_equations_) scales_ = std::move(failed);
}

SizeComparison InputSamples::compare(const Formula& first, const Formula& second) const {
  if (first.is_known() && first == second) return {.outcome = Outcome::same};
  SizeComparison result;
  Tally all;
  bool differs_at_every_scale = true;
  for (const std::vector<Sizes>& samples : scales_) {
    Tally tally;
    for (const Sizes& sizes : samples) {
      const std::int64_t a = first.at(sizes).value_or(-1);
      const std::int64_t b = second.at(sizes).value_or(-1);
      if (a < 0 || b < 0) continue;
      tally = {tally.less + int{a < b}, tally.equal + int{a == b}, tally.greater + int{a > b}};
      // An empty output mostly means that the input is too small to be a telling example.
      if (a != b && std::min(result.first, result.second) == 0) result = {.example = sizes, .first = a, .second = b};
    }
    differs_at_every_scale = differs_at_every_scale && tally.mostly_differs();
    all = {all.less + tally.less, all.equal + tally.equal, all.greater + tally.greater};
  }

  if (all.different() == 0) return {.outcome = all.equal > 0 ? Outcome::same : Outcome::unknown};
  if (!meet_equations_ && !differs_at_every_scale) return {};
  // An equation that the samples miss may be what makes the two equal, unless one is always the greater.
  const bool is_certain = meet_equations_ ? differs_at_every_scale : all.equal + std::min(all.less, all.greater) == 0;
  result.outcome = is_certain ? Outcome::differs : Outcome::differs_sometimes;
  return result;
}

}  // namespace onnxlint
