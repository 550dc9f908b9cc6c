#include "linter/load/tensor_data.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "linter/load/external_data.h"
#include "linter/load/packed_elements.h"
#include "linter/load/tensor_stream.h"

namespace onnxlint {
namespace {

// An element's bits, in the low end of a word.
std::uint64_t word_of(std::string_view bytes, std::size_t index, int bits) {
  if (bits < 8) return narrow_element(bytes, index, bits);
  // With a size that is known here, the copy is a single load.
  const auto load = [&]<class Word>(Word word) {
    std::memcpy(&word, &bytes[index * sizeof word], sizeof word);
    return std::uint64_t{word};
  };
  if (bits == 8) return load(std::uint8_t{});
  if (bits == 16) return load(std::uint16_t{});
  return bits == 32 ? load(std::uint32_t{}) : load(std::uint64_t{});
}

std::int64_t to_integer(std::uint64_t word, ElementType type) {
  using enum ElementType;
  const int spare = 64 - bits_of(type);
  if (type == boolean) return static_cast<std::int64_t>(word != 0);
  const bool is_signed =
      type == int64 || type == int32 || type == int16 || type == int8 || type == int4 || type == int2;
  return is_signed ? static_cast<std::int64_t>(word << spare) >> spare
                   : static_cast<std::int64_t>(word << spare >> spare);
}

// How a narrow float spells what is no finite number.
enum class Specials : std::uint8_t { ieee, all_ones_is_nan, negative_zero_is_nan, none };

double from_narrow_float(std::uint64_t word, unsigned exponent_bits, unsigned fraction_bits, Specials specials) {
  const std::uint64_t sign = std::uint64_t{1} << (exponent_bits + fraction_bits);
  const std::uint64_t one = std::uint64_t{1} << fraction_bits;
  const std::uint64_t magnitude = word & (sign - 1);
  const bool is_negative = (word & sign) != 0;
  if ((specials == Specials::ieee && magnitude > sign - one) ||
      (specials == Specials::all_ones_is_nan && magnitude == sign - 1) ||
      (specials == Specials::negative_zero_is_nan && is_negative && magnitude == 0)) {
    return std::nan("");
  }
  const int bias = (1 << (exponent_bits - 1)) - (specials == Specials::negative_zero_is_nan ? 0 : 1);
  const int exponent = static_cast<int>(magnitude >> fraction_bits);
  const auto digits = static_cast<double>((magnitude & (one - 1)) + (exponent == 0 ? 0 : one));
  double size = std::ldexp(digits, std::max(exponent, 1) - bias - static_cast<int>(fraction_bits));
  if (specials == Specials::ieee && magnitude == sign - one) size = std::numeric_limits<double>::infinity();
  return is_negative ? -size : size;
}

template <class T>
std::optional<std::vector<T>> read_as(const Model& model, const Tensor& tensor, std::size_t at_most,
                                      T (*convert)(std::uint64_t, ElementType)) {
  const auto count = static_cast<std::size_t>(tensor.element_count().value_or(0));
  if (!tensor.raw_size() || count > at_most || tensor.is_segment) return std::nullopt;
  if (count == 0) return std::vector<T>();
  const ExternalFile file =
      tensor.is_external ? find_external_file(model, external_range(tensor).location) : ExternalFile();
  const std::optional<Extent> extent = find_extent(model, tensor, &file);
  std::string bytes;
  if (!extent || !TensorStream(model.bytes).read(*extent, [&](const Chunk& chunk) { bytes += chunk.bytes; })) {
    return std::nullopt;
  }
  std::vector<T> elements(count);
  const int bits = bits_of(tensor.type);
  for (std::size_t i = 0; i < count; ++i) elements[i] = convert(word_of(bytes, i, bits), tensor.type);
  return elements;
}

bool holds_integers(const Tensor& tensor) { return is_integer(tensor.type) || tensor.type == ElementType::boolean; }

}  // namespace

std::optional<std::vector<std::int64_t>> read_integers(const Model& model, const Tensor& tensor, std::size_t at_most) {
  return holds_integers(tensor) ? read_as(model, tensor, at_most, to_integer) : std::nullopt;
}

std::optional<std::vector<double>> read_reals(const Model& model, const Tensor& tensor, std::size_t at_most) {
  const bool is_readable = holds_integers(tensor) || (is_float(tensor.type) && bits_of(tensor.type) >= 16);
  return is_readable ? read_as(model, tensor, at_most, real_value) : std::nullopt;
}

double real_value(std::uint64_t word, ElementType type) {
  using enum ElementType;
  switch (type) {
    case float32:
      return std::bit_cast<float>(static_cast<std::uint32_t>(word));
    case bfloat16:
      return std::bit_cast<float>(static_cast<std::uint32_t>(word << 16U));
    case float64:
      return std::bit_cast<double>(word);
    case float16:
      return from_narrow_float(word, 5, 10, Specials::ieee);
    case float8e5m2:
      return from_narrow_float(word, 5, 2, Specials::ieee);
    case float8e5m2fnuz:
      return from_narrow_float(word, 5, 2, Specials::negative_zero_is_nan);
    case float8e4m3fn:
      return from_narrow_float(word, 4, 3, Specials::all_ones_is_nan);
    case float8e4m3fnuz:
      return from_narrow_float(word, 4, 3, Specials::negative_zero_is_nan);
    case float6e2m3:
      return from_narrow_float(word, 2, 3, Specials::none);
    case float6e3m2:
      return from_narrow_float(word, 3, 2, Specials::none);
    case float4e2m1:
      return from_narrow_float(word, 2, 1, Specials::none);
    case float8e8m0:
      return (word & 0xFFU) == 0xFF ? std::nan("") : std::ldexp(1.0, static_cast<int>(word & 0xFFU) - 127);
    case uint64:
      return static_cast<double>(word);
    default:
      return static_cast<double>(to_integer(word, type));
  }
}

}  // namespace onnxlint
