#include "linter/weights/moments.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>

#include "linter/load/packed_elements.h"
#include "linter/load/tensor_data.h"
#include "linter/weights/simd.h"

namespace onnxlint {
namespace {

// Sums are kept in single precision for one block only.
constexpr std::size_t block_size = 4096;
// The same on every processor, so that rounding is too.
constexpr std::size_t lanes = 16;

template <class T>
T load(const char* bytes, std::size_t index) {
  T value;
  std::memcpy(&value, bytes + (index * sizeof(T)), sizeof(T));
  return value;
}

// For any values, one at a time.
template <class T>
Moments measure_exactly(const char* bytes, std::size_t count) {
  Moments moments;
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = static_cast<double>(load<T>(bytes, i));
    if (std::isfinite(value)) {
      ++moments.finite;
      moments.zeros += static_cast<std::uint64_t>(value == 0);
      moments.min = std::min(moments.min, value);
      moments.max = std::max(moments.max, value);
    } else if (std::isnan(value)) {
      ++moments.nans;
    } else {
      ++(value > 0 ? moments.positive_infinities : moments.negative_infinities);
    }
  }
  if (moments.finite == 0) return moments;
  moments.mean = moments.min;
  if (moments.min == moments.max) return moments;

  // Centred and scaled, so that squares neither overflow nor cancel.
  const double centre = std::clamp(0.0, moments.min, moments.max);
  const int exponent = std::clamp(std::ilogb(std::max(moments.max - centre, centre - moments.min)), -1000, 1000);
  const double scale = std::ldexp(1.0, -exponent);
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = static_cast<double>(load<T>(bytes, i));
    const double distance = std::isfinite(value) ? (value - centre) * scale : 0;
    sum += distance;
    squares += distance * distance;
  }
  const long double shift = static_cast<long double>(sum) / moments.finite;
  moments.mean = centre + (shift / scale);
  moments.spread = std::max(0.0L, squares - (shift * sum)) / scale / scale;
  return moments;
}

// For floats whose count is a multiple of `lanes`. Absent unless all are finite and their squares fit a float.
struct MeasureOrdinaryFloats {
  template <std::size_t Bytes>
  [[gnu::always_inline]] static std::optional<Moments> run(const char* bytes, std::size_t count) {
    constexpr std::size_t width = Bytes / sizeof(float);
    using Floats = simd::Vector<float, width>;
    struct Lanes {
      Floats min, max, sum, squares;
    };
    const auto first = load<float>(bytes, 0);
    const Floats centre = Floats{} + first;
    std::array<Lanes, lanes / width> all;
    all.fill(Lanes{centre, centre, Floats{}, Floats{}});
    simd::Vector<std::int32_t, width> zeros{};
    for (std::size_t i = 0; i < count; i += lanes) {
#pragma GCC unroll 4
      for (std::size_t part = 0; part < lanes / width; ++part) {
        Floats values;
        std::memcpy(&values, bytes + ((i + (part * width)) * sizeof(float)), Bytes);
        const Floats distances = values - centre;
        all[part].min = all[part].min < values ? all[part].min : values;
        all[part].max = all[part].max > values ? all[part].max : values;
        all[part].sum += distances;
        all[part].squares += distances * distances;
        zeros -= values == 0;
      }
    }

    Moments moments{.finite = count};
    double sum = 0;
    double squares = 0;
#pragma GCC unroll 4
    for (const Lanes& part : all) {
      for (std::size_t lane = 0; lane < width; ++lane) {
        moments.min = std::min<double>(moments.min, part.min[lane]);
        moments.max = std::max<double>(moments.max, part.max[lane]);
        sum += part.sum[lane];
        squares += part.squares[lane];
      }
    }
    for (std::size_t lane = 0; lane < width; ++lane) moments.zeros += zeros[lane];
    constexpr double least_range = 1e-15;
    const double range = moments.max - moments.min;
    if (!std::isfinite(squares) || (range != 0 && range < least_range)) return std::nullopt;
    const double shift = sum / static_cast<double>(count);
    moments.mean = first + shift;
    moments.spread = std::max(0.0, squares - (shift * sum));
    return moments;
  }
};

Moments measure_floats(const char* bytes, std::size_t count) {
  const std::size_t whole = count - (count % lanes);
  std::optional<Moments> moments = whole > 0 ? simd::run<MeasureOrdinaryFloats>(bytes, whole) : std::nullopt;
  if (!moments) return measure_exactly<float>(bytes, count);
  if (whole < count) moments->merge(measure_exactly<float>(bytes + (whole * sizeof(float)), count - whole));
  return *moments;
}

// Turns as many values into floats as fill whole vectors, and says how many.
template <ElementType Type, class Stored>
struct Widen {
  template <std::size_t Bytes>
  [[gnu::always_inline]] static std::size_t run(const char* bytes, std::size_t count, float* into) {
    constexpr std::size_t width = Bytes / sizeof(float);
    using Floats = simd::Vector<float, width>;
    using Words = simd::Vector<std::int32_t, width>;
    std::size_t i = 0;
    for (; i + width <= count; i += width) {
      Words words;
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < width; ++lane) words[lane] = +load<Stored>(bytes, i + lane);
      if constexpr (Type == ElementType::bfloat16) {
        words <<= 16;
      } else if constexpr (Type == ElementType::float16) {
        const Words size = words & 0x7FFF;
        const Floats subnormal = __builtin_convertvector(size, Floats) * 0x1p-24F;
        const Words normal = (size << 13) + ((127 - 15) << 23);
        const Words not_finite = (size >= 0x7C00) & 0x7F800000;
        words = (size < 0x400 ? reinterpret_cast<Words>(subnormal) : normal) | not_finite | (words ^ size) << 16;
      } else {
        words = reinterpret_cast<Words>(__builtin_convertvector(words, Floats));
      }
      std::memcpy(into + i, &words, Bytes);
    }
    return i;
  }
};

template <ElementType Type, class Stored>
void widen(const char* bytes, std::size_t count, float* into) {
  for (std::size_t i = simd::run<Widen<Type, Stored>>(bytes, count, into); i < count; ++i) {
    into[i] = static_cast<float>(real_value(load<std::make_unsigned_t<Stored>>(bytes, i), Type));
  }
}

// For the types that fill a byte evenly: a table of the values in each possible byte.
template <ElementType Type, std::size_t PerByte>
void look_up(const char* bytes, std::size_t count, float* into) {
  static const auto table = [] {
    std::array<std::array<float, PerByte>, 256> values{};
    for (std::size_t byte = 0; byte < values.size(); ++byte) {
      for (std::size_t i = 0; i < PerByte; ++i) {
        values[byte][i] = static_cast<float>(real_value(byte >> (i * 8 / PerByte), Type));
      }
    }
    return values;
  }();
  for (std::size_t i = 0; i * PerByte < count; ++i) {
    std::memcpy(into + (i * PerByte), table[load<std::uint8_t>(bytes, i)].data(), PerByte * sizeof(float));
  }
}

template <ElementType Type>
void look_up_six_bits(const char* bytes, std::size_t count, float* into) {
  static const auto table = [] {
    std::array<float, 64> values{};
    for (std::size_t code = 0; code < values.size(); ++code) values[code] = static_cast<float>(real_value(code, Type));
    return values;
  }();
  const std::string_view packed(bytes, ((count * 6) + 7) / 8);
  for (std::size_t i = 0; i < count; ++i) into[i] = table[narrow_element(packed, i, 6)];
}

using ToFloats = void (*)(const char* bytes, std::size_t count, float* into);

// Null for the types that a float cannot hold.
ToFloats converter_of(ElementType type) {
  using enum ElementType;
  static constexpr auto converters = std::to_array<std::pair<ElementType, ToFloats>>({
      {float16, widen<float16, std::uint16_t>},
      {bfloat16, widen<bfloat16, std::uint16_t>},
      {uint8, widen<uint8, std::uint8_t>},
      {int8, widen<int8, std::int8_t>},
      {uint16, widen<uint16, std::uint16_t>},
      {int16, widen<int16, std::int16_t>},
      {boolean, look_up<boolean, 1>},
      {float8e4m3fn, look_up<float8e4m3fn, 1>},
      {float8e4m3fnuz, look_up<float8e4m3fnuz, 1>},
      {float8e5m2, look_up<float8e5m2, 1>},
      {float8e5m2fnuz, look_up<float8e5m2fnuz, 1>},
      {float8e8m0, look_up<float8e8m0, 1>},
      {float6e2m3, look_up_six_bits<float6e2m3>},
      {float6e3m2, look_up_six_bits<float6e3m2>},
      {uint4, look_up<uint4, 2>},
      {int4, look_up<int4, 2>},
      {float4e2m1, look_up<float4e2m1, 2>},
      {uint2, look_up<uint2, 4>},
      {int2, look_up<int2, 4>},
  });
  for (const auto& [from, converter] : converters) {
    if (from == type) return converter;
  }
  return nullptr;
}

Moments measure_block(ElementType type, const char* bytes, std::size_t count) {
  switch (type) {
    case ElementType::float32:
      return measure_floats(bytes, count);
    case ElementType::float64:
      return measure_exactly<double>(bytes, count);
    case ElementType::int32:
      return measure_exactly<std::int32_t>(bytes, count);
    case ElementType::uint32:
      return measure_exactly<std::uint32_t>(bytes, count);
    case ElementType::int64:
      return measure_exactly<std::int64_t>(bytes, count);
    case ElementType::uint64:
      return measure_exactly<std::uint64_t>(bytes, count);
    default:
      alignas(64) std::array<float, block_size> floats;
      converter_of(type)(bytes, count, floats.data());
      return measure_floats(reinterpret_cast<const char*>(floats.data()), count);
  }
}

}  // namespace

void Moments::merge(const Moments& more) {
  if (finite == 0) {
    mean = more.mean;
    spread = more.spread;
  } else if (more.finite > 0) {
    const long double share = static_cast<long double>(more.finite) / (finite + more.finite);
    const long double distance = more.mean - mean;
    mean += distance * share;
    spread += more.spread + (distance * distance * share * finite);
  }
  finite += more.finite;
  zeros += more.zeros;
  nans += more.nans;
  positive_infinities += more.positive_infinities;
  negative_infinities += more.negative_infinities;
  min = std::min(min, more.min);
  max = std::max(max, more.max);
}

TensorStats Moments::stats(std::uint64_t count) const {
  TensorStats stats{.count = count,
                    .finite = finite,
                    .zeros = zeros,
                    .nans = nans,
                    .positive_infinities = positive_infinities,
                    .negative_infinities = negative_infinities};
  if (finite == 0) return stats;
  stats.min = min;
  stats.max = max;
  stats.mean = std::clamp(static_cast<double>(mean), min, max);
  stats.deviation = static_cast<double>(std::sqrt(spread / finite));
  return stats;
}

ElementType part_type(ElementType type) {
  if (type == ElementType::complex64) return ElementType::float32;
  return type == ElementType::complex128 ? ElementType::float64 : type;
}

Moments measure(ElementType type, std::string_view bytes, std::size_t count) {
  Moments moments;
  for (std::size_t at = 0; at < count; at += block_size) {
    moments.merge(measure_block(type, &bytes[at * bits_of(type) / 8], std::min(block_size, count - at)));
  }
  return moments;
}

}  // namespace onnxlint
