#include "linter/cost/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "linter/cost/cost.h"

namespace onnxlint {
namespace {

constexpr std::size_t brief_width = 50;

// Three digits and a metric prefix.
std::string rounded_count(double count) {
  constexpr std::array prefixes{"", " k", " M", " G", " T", " P", " E"};
  double scaled = count;
  for (const char* prefix : prefixes) {
    if (scaled < 999.5) return fmt::format("{:.3g}{}", scaled, prefix);
    scaled /= 1000;
  }
  return fmt::format("{:.3g}", count);
}

Figure figure_of_peak(const Peak& peak, bool is_partial) {
  const std::span<const Moment> moments = peak.moments();
  Figure figure = figure_of(moments.empty() ? Amount() : moments.front().bytes, is_partial || !peak.is_whole());
  if (moments.size() < 2) return figure;
  const std::string all = separated(moments, ", ", [](const Moment& each) { return each.bytes.text(); });
  const std::string brief = all.size() <= 2 * brief_width ? all : moments.front().bytes.text(brief_width) + ", ...";
  return {fmt::format("max({})", all), fmt::format("max({})", brief), std::nullopt, figure.is_partial};
}

}  // namespace

Figure figure_of(const Amount& amount, bool is_partial) {
  if (!amount.is_known() || (is_partial && amount.is_zero())) return {.is_partial = true};
  if (amount.is_number()) return {.exact = amount.text(), .number = amount.estimate(), .is_partial = is_partial};
  return {.exact = amount.text(), .brief = amount.text(brief_width), .is_partial = is_partial};
}

CostSummary summary_of(const Cost& cost) {
  const Bill& bill = cost.bill();
  const auto any = [&](bool Uncounted::* lacks) { return std::ranges::any_of(bill.uncounted, lacks); };
  return {.macs = figure_of(bill.total.macs, any(&Uncounted::lacks_macs)),
          .flops = figure_of(bill.total.flops, any(&Uncounted::lacks_flops)),
          .peak_activation_bytes = figure_of_peak(bill.peak, any(&Uncounted::lacks_memory)),
          .uncounted = bill.uncounted.size()};
}

std::string number_text(double number, Measure measure) {
  if (measure != Measure::bytes) return rounded_count(number);
  return number >= 0 && number < 0x1p63 ? byte_size(static_cast<std::uint64_t>(number))
                                        : fmt::format("{:.3g} bytes", number);
}

std::string figure_text(const Figure& figure, Measure measure) {
  if (figure.exact.empty()) return "unknown";
  return (figure.is_partial ? "at least " : "") + (figure.number ? number_text(*figure.number, measure) : figure.brief);
}

std::string growth_text(const Figure& before, const Figure& after) {
  if (!before.number || *before.number <= 0 || !after.number || before.is_partial || after.is_partial) return {};
  const double percent = 100 * ((*after.number / *before.number) - 1);
  return std::abs(percent) < 10 ? fmt::format("{:+.2g}%", percent) : fmt::format("{:+.0f}%", percent);
}

}  // namespace onnxlint
