#pragma once

#include <array>
#include <cstdint>
#include <onnxlint/cxx/host.hpp>
#include <span>

namespace onnxlint::sdk {

/// Numbered as in onnx.proto. A model may hold any other number.
enum class ElementType : std::int32_t {
  undefined,
  float32,
  uint8,
  int8,
  uint16,
  int16,
  int32,
  int64,
  string,
  boolean,
  float16,
  float64,
  uint32,
  uint64,
  complex64,
  complex128,
  bfloat16,
  float8e4m3fn,
  float8e4m3fnuz,
  float8e5m2,
  float8e5m2fnuz,
  uint4,
  int4,
  float4e2m1,
  float8e8m0,
  uint2,
  int2,
  float6e2m3,
  float6e3m2,
};

inline std::string format_as(ElementType type) {
  return detail::copy(detail::api->element_type_phrase(detail::current, static_cast<std::int32_t>(type)));
}

/// What the one pass over the weights found in a tensor.
struct Statistics {
  std::uint64_t count = 0;
  std::uint64_t nans = 0;
  std::uint64_t infinities = 0;
  std::uint64_t zeros = 0;
  std::optional<double> min;  ///< This and the next three are of the finite elements.
  std::optional<double> max;
  std::optional<double> mean;
  std::optional<double> deviation;
};

/// A stored tensor. Its elements stay on disk until they are asked for.
class Tensor : public detail::Handle<OnnxlintTensor> {
 public:
  using Handle::Handle;
  static constexpr std::size_t small = 1 << 16;

  [[nodiscard]] std::string_view name() const { return detail::view(detail::api->tensor_name(raw())); }
  [[nodiscard]] ElementType element_type() const { return ElementType{detail::api->tensor_element_type(raw())}; }
  [[nodiscard]] std::span<const std::int64_t> dims() const {
    std::size_t rank = 0;
    const std::int64_t* first = detail::api->tensor_dims(raw(), &rank);
    return {first, rank};
  }
  /// The bytes that it takes up, in the model or in its data file.
  [[nodiscard]] std::uint64_t stored_size() const { return detail::api->tensor_stored_size(raw()); }
  [[nodiscard]] bool is_external() const { return detail::api->tensor_is_external(raw()); }

  /// Absent if it has another type or more than `at_most` elements, or if its data is out of reach.
  [[nodiscard]] std::optional<std::vector<std::int64_t>> integers(std::size_t at_most = small) const {
    return detail::elements<std::int64_t>(
        [&](std::size_t* count) { return detail::api->tensor_integers(detail::current, raw(), at_most, count); });
  }
  [[nodiscard]] std::optional<std::vector<double>> reals(std::size_t at_most = small) const {
    return detail::elements<double>(
        [&](std::size_t* count) { return detail::api->tensor_reals(detail::current, raw(), at_most, count); });
  }

  /// Calls `take(std::span<const std::byte>)` for each piece of its elements, in the layout of `raw_data`, so that
  /// memory stays flat. False if they are out of reach. `take` must not use the model.
  template <class Take>
  [[nodiscard]] bool read(const Take& take) const {
    struct Reading {
      const Take& take;
      std::exception_ptr error;
    } reading{take, nullptr};
    const OnnxlintSink sink = [](const void* bytes, std::size_t size, void* data) noexcept {
      auto& state = *static_cast<Reading*>(data);
      try {
        state.take(std::span(static_cast<const std::byte*>(bytes), size));
      } catch (...) {
        state.error = std::current_exception();
      }
      return !state.error;
    };
    const bool was_read = detail::api->tensor_read(detail::current, raw(), sink, &reading);
    if (reading.error) std::rethrow_exception(reading.error);
    return was_read;
  }

  /// Absent under `--skip-weights`, or if its data is out of reach.
  [[nodiscard]] std::optional<Statistics> statistics() const {
    const auto count = [&](int which) { return static_cast<std::uint64_t>(statistic(which).value_or(0)); };
    if (!statistic(ONNXLINT_STATISTIC_COUNT)) return std::nullopt;
    return Statistics{count(ONNXLINT_STATISTIC_COUNT),      count(ONNXLINT_STATISTIC_NANS),
                      count(ONNXLINT_STATISTIC_INFINITIES), count(ONNXLINT_STATISTIC_ZEROS),
                      statistic(ONNXLINT_STATISTIC_MIN),    statistic(ONNXLINT_STATISTIC_MAX),
                      statistic(ONNXLINT_STATISTIC_MEAN),   statistic(ONNXLINT_STATISTIC_DEVIATION)};
  }
  /// The same for equal elements however they are stored. Absent as `statistics` is.
  [[nodiscard]] std::optional<std::array<std::uint64_t, 2>> hash() const {
    std::array<std::uint64_t, 2> result{};
    if (!detail::api->tensor_hash(detail::current, raw(), result.data())) return std::nullopt;
    return result;
  }

 private:
  [[nodiscard]] std::optional<double> statistic(int which) const {
    double result = 0;
    if (!detail::api->tensor_statistic(detail::current, raw(), which, &result)) return std::nullopt;
    return result;
  }
};

}  // namespace onnxlint::sdk
