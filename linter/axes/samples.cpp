#include "linter/axes/samples.h"

#include <algorithm>
#include <limits>

#include "linter/shapes/sizes.h"

namespace onnxlint::axes {

bool mentions(const Expr& size, const Expr& symbol) {
  if (!size.is_symbolic()) return false;
  return size.is(symbol) || std::ranges::any_of(symbols_in(size), [&](const Expr& each) { return each.is(symbol); });
}

std::optional<Regrouping> regroup(const Expr& laps, const Expr& count, Dims dims) {
  Expr left = laps;
  for (std::size_t axis = 0; axis < dims.size() && left.is_known(); ++axis) {
    if (left.is(1) && dims[axis].is(count)) return Regrouping{axis, left};
    if (exact_div(dims[axis], left * count).is_known()) return Regrouping{axis, left};
    left = exact_div(left, dims[axis]);
  }
  return std::nullopt;
}

std::optional<Regrouping> regroup_from_end(const Expr& run, const Expr& count, Dims dims) {
  Expr left = run;
  for (std::size_t axis = dims.size(); axis-- > 0 && left.is_known();) {
    if (const Expr laps = exact_div(dims[axis], left * count); laps.is_known()) return Regrouping{axis, laps};
    left = exact_div(left, dims[axis]);
  }
  return std::nullopt;
}

bool Samples::is_count(const Expr& size) const {
  return std::ranges::any_of(counts_, [&](const Expr& count) { return count.is(size); });
}

bool Samples::is_in(const Expr& size) const {
  constexpr std::size_t most_answers = 64;
  if (!size.is_symbolic()) return false;
  for (const auto& [asked, answer] : answers_) {
    if (asked.is(size)) return answer;
  }
  if (answers_.size() == most_answers) answers_.clear();
  const bool answer = std::ranges::any_of(symbols_in(size), [&](const Expr& symbol) { return is_count(symbol); });
  return answers_.emplace_back(size, answer).second;
}

Expr Samples::rows_each(const Expr& size) const {
  if (is_count(size)) return 1;
  for (const Expr& count : counts_) {
    const Expr rows = exact_div(size, count);
    if (rows.is_known() && !is_in(rows)) return rows;
  }
  return {};
}

std::optional<std::uint8_t> Samples::index_of_laps(const Expr& laps) const {
  const std::size_t index =
      std::ranges::find_if(laps_, [&](const Expr& each) { return each.is(laps); }) - laps_.begin();
  if (!laps.is_known() || index > std::numeric_limits<std::uint8_t>::max()) return std::nullopt;
  if (index == laps_.size()) laps_.push_back(laps);
  return static_cast<std::uint8_t>(index);
}

}  // namespace onnxlint::axes
