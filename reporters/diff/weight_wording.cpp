#include "reporters/diff/weight_wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace onnxlint::views {
namespace {

using Cause = Magnitude::Cause;

constexpr std::size_t smallest_lot = 4;

// Two digits are all that the estimate has.
std::string percent(double share) {
  constexpr double least_shown = 1e-8;
  if (share == 0) return "0%";
  if (share < least_shown) return "less than 0.000001%";
  const double value = share * 100;
  return value >= 1e6
             ? fmt::format("{:.1e}%", value)
             : fmt::format("{:.{}f}%", value, std::max(0, 1 - static_cast<int>(std::floor(std::log10(value)))));
}

std::string_view verb_of(Cause cause) {
  if (cause == Cause::rounding) return "rounded";
  if (cause == Cause::quantization) return "quantized";
  return cause == Cause::rearranged ? "rearranged" : "changed";
}

struct Span {
  std::size_t count = 0;
  double least = HUGE_VAL;
  double most = 0;

  void add(const Change& change) {
    ++count;
    if (!change.magnitude) return;
    least = std::min(least, change.magnitude->relative);
    most = std::max(most, change.magnitude->relative);
  }

  [[nodiscard]] std::string text(Cause cause) const {
    if (cause == Cause::rearranged || most == 0) return std::string(verb_of(cause));
    if (percent(least) == percent(most)) return fmt::format("{} by {}", verb_of(cause), percent(most));
    const std::string from = cause == Cause::other ? percent(least) : "up";
    return fmt::format("{} by {} to {}", verb_of(cause), from, percent(most));
  }
};

bool is_routine(const Change& change) {
  if (change.kind() == Change::Kind::changed) return change.magnitude && change.magnitude->cause != Cause::other;
  return change.kind() == Change::Kind::renamed || change.is_scale;
}

// With the element types before and after.
using Lot = std::tuple<Change::Kind, Cause, std::string, std::string>;

Lot lot_of(const Change& change) {
  if (!change.magnitude) return {change.kind(), Cause::other, "", ""};
  const auto element_of = [](const std::optional<std::string>& type) {
    return type ? type->substr(0, type->find('[')) : "";
  };
  return {change.kind(), change.magnitude->cause, element_of(change.before), element_of(change.after)};
}

}  // namespace

std::string magnitude_text(const Magnitude& magnitude) {
  if (magnitude.cause == Cause::rearranged) return "rearranged";
  if (magnitude.relative == 0) return "equal values";
  return fmt::format("{} by {}", magnitude.cause == Cause::other ? "values differ" : verb_of(magnitude.cause),
                     percent(magnitude.relative));
}

std::vector<Change> by_interest(std::vector<Change> weights) {
  std::ranges::stable_sort(weights, {}, [](const Change& change) {
    return std::tuple(change.kind() == Change::Kind::renamed, is_routine(change),
                      change.magnitude ? -change.magnitude->relative : -HUGE_VAL);
  });
  return weights;
}

std::vector<DiffRow> take_routine_changes(std::vector<Change>& weights) {
  std::map<Lot, Span> lots;
  for (const Change& change : weights) {
    if (is_routine(change)) lots[lot_of(change)].add(change);
  }
  std::erase_if(lots, [](const auto& lot) { return lot.second.count < smallest_lot; });
  std::erase_if(weights, [&](const Change& change) { return is_routine(change) && lots.contains(lot_of(change)); });
  std::vector<DiffRow> rows;
  for (const auto& [lot, span] : lots) {
    const auto& [kind, cause, before, after] = lot;
    if (kind == Change::Kind::renamed) continue;
    DiffRow& row = rows.emplace_back(DiffRow{.mark = "~",
                                             .part = "weight",
                                             .name = fmt::format("{} tensors", span.count),
                                             .before = before,
                                             .after = after});
    if (kind != Change::Kind::changed) row.mark = kind == Change::Kind::added ? "+" : "-";
    row.remark = kind == Change::Kind::changed ? span.text(cause) : "scales and zero points";
  }
  return rows;
}

std::string weights_summary(const ModelDiff& diff) {
  std::map<Cause, Span> measured;
  std::map<Change::Kind, std::size_t> others;
  for (const Change& change : diff.weights) {
    if (change.magnitude) {
      measured[change.magnitude->cause].add(change);
    } else {
      ++others[change.kind()];
    }
  }
  std::vector<std::string> parts;
  parts.reserve(measured.size());
  for (const auto& [cause, span] : measured) parts.push_back(fmt::format("{} {}", span.count, span.text(cause)));
  for (const auto kind : {Change::Kind::changed, Change::Kind::added, Change::Kind::removed, Change::Kind::renamed}) {
    const bool is_rest = kind == Change::Kind::changed && measured.contains(Cause::other);
    if (others.contains(kind)) parts.push_back(fmt::format("{} {}{}", others[kind], kind, is_rest ? " otherwise" : ""));
  }
  if (diff.same_weights > 0) parts.push_back(fmt::format("{} the same", diff.same_weights));
  if (diff.uncompared_weights > 0) {
    parts.push_back(fmt::format("{} not compared, as their data was not read", diff.uncompared_weights));
  }
  return separated(parts, ", ");
}

}  // namespace onnxlint::views
