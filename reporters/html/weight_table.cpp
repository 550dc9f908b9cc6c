#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "linter/text/plain_text.h"
#include "reporters/html/parts.h"
#include "reporters/markup.h"

namespace onnxlint::reporters::html {
namespace {

// Straight near zero and logarithmic beyond, so that one huge value does not flatten every other bar.
class Scale {
 public:
  explicit Scale(std::span<const Inventory::Weight> weights) {
    std::vector<double> deviations;
    for (const Inventory::Weight& weight : weights) {
      const double deviation = weight.range.deviation;
      if (deviation > 0 && std::isfinite(deviation)) deviations.push_back(deviation);
    }
    std::ranges::sort(deviations);
    if (!deviations.empty()) unit_ = deviations[deviations.size() / 2];
    for (const Inventory::Weight& weight : weights) {
      extent_ = std::max({extent_, -bend(weight.range.min), bend(weight.range.max)});
    }
  }

  // As a CSS position and width.
  [[nodiscard]] std::string span(double from, double to) const {
    return fmt::format("left:{:.1f}%;width:{:.1f}%", percent(from), percent(to) - percent(from));
  }

 private:
  [[nodiscard]] double bend(double value) const { return std::asinh(std::clamp(value / unit_, -1e300, 1e300)); }
  [[nodiscard]] double percent(double value) const { return 50 + (50 * bend(value) / extent_); }

  double unit_ = 1;
  double extent_ = 1;
};

std::string range_cells(const Inventory::Range& range, const Scale& scale) {
  if (range.non_finite == range.count) return R"(<td colspan="5">no finite value)";
  std::string bar = fmt::format(R"(<i style="{}"></i>)", scale.span(range.min, range.max));
  if (std::isfinite(range.mean) && std::isfinite(range.deviation)) {
    const auto within = [&](double value) { return std::max(range.min, std::min(value, range.max)); };
    bar += fmt::format(R"(<b style="{}"></b>)",
                       scale.span(within(range.mean - range.deviation), within(range.mean + range.deviation)));
  }
  return fmt::format(R"(<td>{:.3g}<td><div class="bar">{}</div><td>{:.3g}<td>{:.3g}<td>{:.3g})", range.min, bar,
                     range.max, range.mean, range.deviation);
}

}  // namespace

std::string weight_table(std::span<const Inventory::Weight> weights) {
  const Scale scale(weights);
  std::string out =
      "<table><thead><tr><th>Tensor<th>Type<th>Min<th>Range<th>Max<th>Mean<th>Deviation<th>Zeros<th>NaN, Inf<tbody>";
  for (const auto& [name, type, range] : weights) {
    out += fmt::format("<tr{}><td>{}<td>{}{}<td>{:.0f}%<td>{}", range.non_finite > 0 ? R"( class="non-finite")" : "",
                       markup_text(name), markup_text(type), range_cells(range, scale),
                       100 * static_cast<double>(range.zeros) / static_cast<double>(range.count),
                       grouped(range.non_finite));
  }
  return out + "</table>";
}

}  // namespace onnxlint::reporters::html
