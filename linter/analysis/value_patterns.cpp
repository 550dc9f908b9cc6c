#include "linter/analysis/value_patterns.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace onnxlint {
namespace {

using Line = std::vector<double>;

// Any three numbers lie on a sinusoid.
constexpr std::size_t shortest_line = 4;
// Neighbouring rows of a narrow sine table have a correlation of about 0.6, and those of a wide one more.
constexpr double least_correlation = 0.4;

// Asks `holds(lines)` for each axis, with the lines along it that are not constant.
bool holds_along_an_axis(const Tensor& tensor, std::span<const double> values,
                         const std::function<bool(const std::vector<Line>&)>& holds) {
  if (values.empty()) return false;
  std::size_t stride = values.size();
  for (const std::int64_t size : tensor.dims) {
    const auto length = static_cast<std::size_t>(size);
    stride /= length;
    if (length < shortest_line) continue;
    std::vector<Line> lines;
    for (std::size_t number = 0; number < values.size() / length; ++number) {
      const std::size_t start = (number / stride * stride * length) + (number % stride);
      Line line(length);
      for (std::size_t i = 0; i < length; ++i) line[i] = values[start + (i * stride)];
      if (std::ranges::adjacent_find(line, std::not_equal_to()) != line.end()) lines.push_back(std::move(line));
    }
    if (!lines.empty() && holds(lines)) return true;
  }
  return false;
}

// Whether it repeats in full at least once. `border[i]` is the longest proper prefix that also ends at `i`.
bool is_periodic(const Line& line) {
  std::vector<std::size_t> border(line.size());
  for (std::size_t i = 1; i < line.size(); ++i) {
    std::size_t length = border[i - 1];
    while (length > 0 && line[i] != line[length]) length = border[length - 1];
    border[i] = length + (line[i] == line[length] ? 1 : 0);
  }
  return 2 * border.back() >= line.size();
}

// In sines, and in arithmetic and geometric series, the sum of an element's neighbours is a fixed multiple of it.
// A flattened grid repeats its elements and starts again with each row, so it is enough that most of them comply.
bool is_mostly_sinusoid(Line line, double precision) {
  line.erase(std::ranges::unique(line).begin(), line.end());
  if (line.size() < shortest_line) return false;
  std::size_t complying = 0;
  for (std::size_t i = 3; i < line.size(); ++i) {
    const double a = line[i - 3];
    const double b = line[i - 2];
    const double c = line[i - 1];
    const double d = line[i];
    const double scale = std::max({a * a, b * b, c * c, d * d});
    if (a != c && std::abs((c * (a + c)) - (b * (b + d))) <= precision * scale) ++complying;
  }
  return 2 * complying > line.size() - 3;
}

}  // namespace

std::optional<Noise> noise_kind(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  if (values.size() < 32) return std::nullopt;
  double mean = 0;
  for (const double value : values) mean += value / count;
  double variance = 0;
  double with_next = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    variance += (values[i] - mean) * (values[i] - mean) / count;
    if (i > 0) with_next += (values[i] - mean) * (values[i - 1] - mean) / count;
  }
  const double tolerance = 3.5 / std::sqrt(count);
  const auto matches = [&](double center, double spread) {
    return std::abs(mean - center) < tolerance * spread && std::abs(std::sqrt(variance) - spread) < tolerance * spread;
  };
  const auto [least, most] = std::ranges::minmax(values);
  // Half precision rounds about one in a thousand to a whole number.
  const bool has_round_values = std::ranges::count_if(values, [](double value) { return value == std::round(value); }) >
                                1 + (std::ssize(values) / 100);
  if (has_round_values || !(std::abs(with_next) < tolerance * variance)) return std::nullopt;
  if (matches(0, 1) && most - least > 2.5) return Noise::standard_normal;
  if (matches(0.5, std::sqrt(1.0 / 12)) && least >= 0 && most <= 1) return Noise::uniform;
  return std::nullopt;
}

bool is_computed_table(const Tensor& tensor, std::span<const double> values) {
  const double precision = bits_of(tensor.type) == 16 ? 1e-2 : 1e-3;
  const auto is_regular = [&](const Line& line) {
    return std::ranges::is_sorted(line) || std::ranges::is_sorted(line, std::greater()) || is_periodic(line) ||
           is_mostly_sinusoid(line, precision);
  };
  return holds_along_an_axis(tensor, values, [&](const std::vector<Line>& lines) {
    return 10 * std::ranges::count_if(lines, is_regular) >= 9 * std::ssize(lines);
  });
}

bool varies_smoothly(const Tensor& tensor, std::span<const double> values) {
  return holds_along_an_axis(tensor, values, [](const std::vector<Line>& lines) {
    // Centred, so that a bias does not count. Half the mean squared step is the variance, less what neighbours share.
    double variance = 0;
    double steps = 0;
    for (const Line& line : lines) {
      const double mean = std::reduce(line.begin(), line.end()) / static_cast<double>(line.size());
      for (const double value : line) variance += (value - mean) * (value - mean);
      for (std::size_t i = 1; i < line.size(); ++i) steps += (line[i] - line[i - 1]) * (line[i] - line[i - 1]);
    }
    const double by_chance = 3 / std::sqrt(static_cast<double>(lines.size() * lines.front().size()));
    return 1 - (steps / 2 / variance) > std::max(least_correlation, by_chance);
  });
}

}  // namespace onnxlint
