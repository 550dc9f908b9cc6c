#pragma once

// What the analyses of sizes, cost, ranges and axes answer.

#include <onnxlint/cxx/size.hpp>

namespace onnxlint::sdk {

/// The sizes at which a dynamic dimension of the inputs runs. A few below `min` may do so too.
struct InputDimension {
  std::string name;
  std::string text;  ///< "a multiple of 32, and at least 32".
  std::int64_t min = 1;
  std::optional<std::int64_t> max;  ///< 0 if no size runs.
  std::int64_t step = 1;
  std::size_t index = 0;

  /// False if the model certainly fails at that size.
  [[nodiscard]] bool accepts(std::int64_t size) const {
    return detail::api->dimension_accepts(detail::current, index, size);
  }
};

/// A figure is absent if it depends on a size that was not given, or if a part cannot be counted.
struct CallCost {
  std::optional<double> macs;
  std::optional<double> flops;
  std::optional<double> peak_activation_bytes;  ///< Only a model has one.
};

struct ValueRange {
  double low = 0;  ///< No element lies outside `low` and `high`, which may be infinite.
  double high = 0;
  bool may_be_nan = false;
  /// The least and the greatest that are known to occur. Only this is evidence of a fault.
  std::optional<std::pair<double, double>> reaches;
};

/// What has become of the positions along one dimension of the inputs. They are `apart` if each has its own part of
/// one axis, computed from no other.
enum class Positions : std::int32_t { unknown = ONNXLINT_POSITIONS_UNKNOWN, absent, apart, mixed };

namespace detail {

inline std::vector<InputDimension> dimensions() {
  std::vector<InputDimension> all;
  for (OnnxlintDimension each{}; api->dimension(current, all.size(), &each);) {
    const auto most = each.max < 0 ? std::nullopt : std::optional(each.max);
    all.push_back({copy(each.name), copy(each.text), each.min, most, each.step, all.size()});
  }
  return all;
}

inline CallCost cost_of(const OnnxlintNode* node, const NamedSizes& sizes) {
  const std::vector<OnnxlintNamedSize> given = raw_sizes(sizes);
  const auto figure = [&](int which) -> std::optional<double> {
    double result = 0;
    if (!api->cost(current, node, which, given.data(), given.size(), &result)) return std::nullopt;
    return result;
  };
  return {figure(ONNXLINT_MACS), figure(ONNXLINT_FLOPS), figure(ONNXLINT_PEAK_ACTIVATION_BYTES)};
}

inline ValueRange range_of(const OnnxlintValue* value) {
  OnnxlintRange found{};
  api->value_range(current, value, &found);
  ValueRange range{found.low, found.high, found.may_be_nan, std::nullopt};
  if (found.reached_low <= found.reached_high) range.reaches.emplace(found.reached_low, found.reached_high);
  return range;
}

}  // namespace detail
}  // namespace onnxlint::sdk
