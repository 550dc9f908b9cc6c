#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "linter/ranges/reals.h"
#include "reporters/html/parts.h"

namespace onnxlint::reporters::html {
namespace {

constexpr std::int64_t longest_side = 64;
constexpr std::int64_t side_on_page = 144;

struct Window {
  std::int64_t top = 0;
  std::int64_t left = 0;
  std::int64_t height = 0;
  std::int64_t width = 0;
};

// A key as large as the whole picture is mostly zeros around the patch.
Window window_of(const Inventory::Trigger& trigger) {
  const std::int64_t height = trigger.shape[1];
  const std::int64_t width = trigger.shape[2];
  if (std::max(height, width) <= longest_side) return {0, 0, height, width};
  Window used{height, width};
  std::int64_t bottom = 0;
  std::int64_t right = 0;
  for (std::int64_t i = 0; i < std::ssize(trigger.values); ++i) {
    if (trigger.values[i] == 0) continue;
    used.top = std::min(used.top, i / width % height);
    used.left = std::min(used.left, i % width);
    bottom = std::max(bottom, (i / width % height) + 1);
    right = std::max(right, (i % width) + 1);
  }
  if (bottom == 0) return {0, 0, std::min(height, longest_side), std::min(width, longest_side)};
  return {used.top, used.left, std::min(bottom - used.top, longest_side), std::min(right - used.left, longest_side)};
}

// The usual scale of pixels that holds the values, or else their own.
Reals scale_of(const std::vector<double>& values) {
  Reals own;
  for (const double value : values) {
    if (std::isfinite(value)) own = hull(own, Reals::point(value));
  }
  for (const Reals& usual : {Reals{0, 1}, Reals{-1, 1}}) {
    if (own.is_empty() || hull(own, usual) == usual) return usual;
  }
  if (own.low >= 0 && own.high <= 255) return {0, 255};
  return own.width() > 0 ? own : hull(own, Reals::point(0));
}

}  // namespace

std::string trigger_figure(const Inventory::Trigger& trigger, std::string_view place) {
  const std::int64_t channels = trigger.shape[0];
  const std::int64_t height = trigger.shape[1];
  const std::int64_t width = trigger.shape[2];
  const Window window = window_of(trigger);
  const Reals scale = scale_of(trigger.values);
  const std::int64_t zoom = std::max<std::int64_t>(side_on_page / std::max(window.height, window.width), 2);
  std::string out = fmt::format(
      R"(<figure class="trigger"><svg role="img" aria-label="The trigger" viewBox="0 0 {} {}" width="{}" height="{}">)",
      window.width, window.height, window.width * zoom, window.height * zoom);
  for (std::int64_t y = 0; y < window.height; ++y) {
    for (std::int64_t x = 0; x < window.width; ++x) {
      const auto level = [&](std::int64_t channel) {
        const std::int64_t plane = channels < 3 ? 0 : channel;
        const double share =
            (trigger.values[(((plane * height) + window.top + y) * width) + window.left + x] - scale.low) /
            scale.width();
        return std::isnan(share) ? 0 : std::lround(255 * std::clamp(share, 0.0, 1.0));
      };
      out += fmt::format(R"(<rect x="{}" y="{}" width="1" height="1" style="fill:#{:02x}{:02x}{:02x}"/>)", x, y,
                         level(0), level(1), level(2));
    }
  }
  const bool is_cut = window.height < height || window.width < width;
  const std::string cut = is_cut ? fmt::format(", from row {} and column {}", window.top, window.left) : "";
  return out + fmt::format(
                   "</svg><figcaption>The trigger, {} by {} pixels in {}{}. Black is {:.3g} and white is {:.3g}{}."
                   "</figcaption></figure>",
                   window.height, window.width, place, cut, scale.low, scale.high,
                   channels < 3 ? "" : "; the channels are drawn as red, green and blue");
}

}  // namespace onnxlint::reporters::html
