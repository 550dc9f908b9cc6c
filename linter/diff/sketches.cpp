#include "linter/diff/sketches.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "linter/diff/mixing.h"
#include "linter/load/packed_elements.h"
#include "linter/load/tensor_data.h"
#include "linter/weights/tap.h"

namespace onnxlint {
namespace {

constexpr std::size_t sign_patterns = 4096;

using Block = std::array<double, Sketch::width>;

const std::vector<double>& random_signs() {
  static const std::vector<double> signs = [] {
    std::vector<double> all(sign_patterns + Sketch::width);
    for (std::size_t index = 0; index < all.size(); ++index) all[index] = (mixed(0, index) & 1U) == 0 ? 1 : -1;
    return all;
  }();
  return signs;
}

const std::vector<float>& all_float16s() {
  static const std::vector<float> values = [] {
    std::vector<float> all(1 << 16);
    for (std::size_t word = 0; word < all.size(); ++word)
      all[word] = static_cast<float>(real_value(word, ElementType::float16));
    return all;
  }();
  return values;
}

template <class Word>
Word word_at(std::string_view bytes, std::uint64_t index) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + (index * sizeof word), sizeof word);
  return word;
}

// Fills `values` with the elements from `first` on. Returns the bits that are set in any `float` among them.
std::uint32_t decode(ElementType type, std::string_view bytes, std::uint64_t first, std::span<double> values) {
  const auto fill = [&](const auto& value_at) {
    for (std::size_t index = 0; index < values.size(); ++index) values[index] = value_at(first + index);
  };
  const int bits = bits_of(type);
  std::uint32_t float_bits = 0;
  if (type == ElementType::float32) {
    fill([&](std::uint64_t at) {
      const auto word = word_at<std::uint32_t>(bytes, at);
      float_bits |= word;
      return std::bit_cast<float>(word);
    });
  } else if (type == ElementType::float16) {
    const std::vector<float>& table = all_float16s();
    fill([&](std::uint64_t at) { return table[word_at<std::uint16_t>(bytes, at)]; });
  } else if (type == ElementType::bfloat16) {
    fill([&](std::uint64_t at) {
      return std::bit_cast<float>(std::uint32_t{word_at<std::uint16_t>(bytes, at)} << 16U);
    });
  } else if (bits <= 8) {
    fill([&](std::uint64_t at) { return real_value(narrow_element(bytes, at, bits), type); });
  } else if (bits == 16) {
    fill([&](std::uint64_t at) { return real_value(word_at<std::uint16_t>(bytes, at), type); });
  } else if (bits == 32) {
    fill([&](std::uint64_t at) { return real_value(word_at<std::uint32_t>(bytes, at), type); });
  } else {
    fill([&](std::uint64_t at) { return real_value(word_at<std::uint64_t>(bytes, at), type); });
  }
  return float_bits;
}

// The values of one block go to different sums. The block's number turns them round and picks their signs, so that a
// change to one row or column spreads over all sums. The first is not turned, so a small tensor needs few sums.
void add_block(const Block& values, std::uint64_t number, Block& sums, Block& squares) {
  const std::uint64_t random = mixed(1, number);
  const std::size_t turn = number == 0 ? 0 : random % Sketch::width;
  const double* const signs = &random_signs()[(random >> 16U) % sign_patterns];
  const double sign = random >> 63U == 0 ? 1 : -1;
  const std::size_t split = Sketch::width - turn;
  for (std::size_t at = 0; at < split; ++at) sums[at + turn] += sign * signs[at] * values[at];
  for (std::size_t at = split; at < Sketch::width; ++at) sums[at - split] += sign * signs[at] * values[at];
  for (std::size_t at = 0; at < Sketch::width; ++at) squares[at] += values[at] * values[at];
}

Sketch sketch_of(const Elements& elements, ElementType type, const Quantization* quantization) {
  Sketch sketch{.count = elements.count};
  Block sums{};
  Block squares{};
  for (std::uint64_t done = 0; done < elements.count;) {
    const std::uint64_t position = elements.first + done;
    const std::size_t start = position % Sketch::width;
    Block block{};
    const std::span<double> values =
        std::span(block).subspan(start, std::min<std::uint64_t>(Sketch::width - start, elements.count - done));
    sketch.float_bits |= decode(type, elements.bytes, done, values);
    if (quantization) quantization->restore(values, position);
    for (double& value : values) {
      if (std::isfinite(value)) continue;
      value = 0;
      ++sketch.not_finite;
    }
    add_block(block, position / Sketch::width, sums, squares);
    done += values.size();
  }
  sketch.sums.assign(sums.begin(), sums.end());
  for (const double square : squares) sketch.squares += square;
  return sketch;
}

}  // namespace

Sketches::Sketches(Analyses& analyses) : quantized_(analyses.get<QuantizedWeights>()) {
  analyses.get<WeightTap>().take = [this](const Tensor& tensor, const Chunk& chunk) { add(tensor, chunk); };
}

void Sketches::add(const Tensor& tensor, const Chunk& chunk) const {
  if (!is_float(tensor.type) && !is_integer(tensor.type)) return;
  const auto count = static_cast<std::uint64_t>(tensor.element_count().value_or(0));
  const Elements elements = elements_of(chunk, bits_of(tensor.type), count);
  const Sketch part = sketch_of(elements, tensor.type, quantized_.of(tensor));
  const std::scoped_lock lock(adding_);
  Sketch& whole = sketches_[&tensor];
  whole.sums.resize(std::min<std::uint64_t>(Sketch::width, count));
  for (std::size_t at = 0; at < whole.sums.size(); ++at) whole.sums[at] += part.sums[at];
  whole.squares += part.squares;
  whole.count += part.count;
  whole.not_finite += part.not_finite;
  whole.float_bits |= part.float_bits;
}

std::optional<Sketch> Sketches::of(const Tensor& tensor) const {
  const auto found = sketches_.find(&tensor);
  if (found == sketches_.end() || tensor.element_count() != static_cast<std::int64_t>(found->second.count))
    return std::nullopt;
  Sketch sketch = found->second;
  if (const Quantization* const quantization = quantized_.of(tensor)) sketch.step = quantization->typical_step();
  return sketch;
}

}  // namespace onnxlint
