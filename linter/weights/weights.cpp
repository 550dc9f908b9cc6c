#include "linter/weights/weights.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "linter/load/packed_elements.h"
#include "linter/load/wire.h"
#include "linter/structure/data_files.h"
#include "linter/structure/shortfalls.h"
#include "linter/weights/avx2_hash.h"
#include "linter/weights/moments.h"
#include "linter/weights/reading.h"
#include "linter/weights/simd.h"
#include "linter/weights/tap.h"
#include "linter/weights/unread.h"

namespace onnxlint {
namespace {

// The hashes of the parts are added up, so the parts can be read in any order.
void add_to(TensorHash& hash, const TensorHash& part) {
  hash.high += part.high;
  hash.low += part.low;
}

TensorHash hash_of(std::string_view bytes, std::uint64_t position) {
#ifdef __x86_64__
  if (simd::has_avx2()) {
    const auto [low, high] = hash_with_avx2(bytes.data(), bytes.size(), position);
    return {.high = high, .low = low};
  }
#endif
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), position);
  return {.high = hash.high64, .low = hash.low64};
}

// Read as floats, text and code are huge or not finite. That spares ordinary weights the search.
bool rules_out_foreign_bytes(ElementType type, const Moments& moments) {
  constexpr double largest_ordinary = 256;
  return is_float(type) && bits_of(type) >= 16 && moments.min > -largest_ordinary && moments.max < largest_ordinary &&
         moments.nans + moments.positive_infinities + moments.negative_infinities == 0;
}

struct Summary {
  Moments moments;
  TensorHash hash;
  std::optional<ForeignContent> foreign;
  bool is_valid = true;

  void add(const Chunk& chunk, ElementType type, std::uint64_t value_count) {
    const Elements elements = elements_of(chunk, bits_of(type), value_count);
    const Moments measured = measure(type, elements.bytes, elements.count);
    moments.merge(measured);
    add_to(hash, hash_of(chunk.bytes, chunk.offset / chunk_size));

    if (chunk.offset == 0) foreign = foreign_at_start(chunk.with_lookahead);
    if (foreign) return;
    // A header near the end belongs to bytes that this chunk says nothing about.
    const std::size_t lookahead = chunk.with_lookahead.size() - chunk.bytes.size();
    const std::size_t start = rules_out_foreign_bytes(type, measured) ? chunk.bytes.size() - lookahead : 0;
    foreign = find_foreign(chunk.with_lookahead, start, chunk.bytes.size());
    if (foreign) foreign->offset += chunk.offset;
  }

  void merge(const Summary& later) {
    moments.merge(later.moments);
    add_to(hash, later.hash);
    if (!foreign) foreign = later.foreign;
    is_valid = is_valid && later.is_valid;
  }

  [[nodiscard]] TensorStats stats(std::uint64_t count) const {
    TensorStats stats = moments.stats(count);
    stats.hash = hash;
    stats.foreign = foreign;
    return stats;
  }
};

std::uint64_t value_count_of(const Tensor& tensor) {
  return static_cast<std::uint64_t>(tensor.element_count().value_or(0)) *
         (part_type(tensor.type) == tensor.type ? 1 : 2);
}

Summary summarize(const Tensor& tensor, const Extent& extent, std::uint64_t begin, std::uint64_t end,
                  TensorStream& stream, const Progress& progress, const WeightTap& tap) {
  Summary summary;
  const std::tuple values(part_type(tensor.type), value_count_of(tensor), &progress, &tensor, &tap);
  summary.is_valid = stream.read(extent, begin, end, [&summary, &values](const Chunk& chunk) {
    const auto& [type, count, watched, source, tapped] = values;
    if (tapped->take) tapped->take(*source, chunk);
    summary.add(chunk, type, count);
    watched->count_read(chunk.bytes.size());
  });
  return summary;
}

std::optional<TensorStats> read_strings(const Model& model, const Tensor& tensor) {
  TensorStats stats;
  for (WireMessage message(*model.bytes, tensor.place, 1); message.next();) {
    if (message.tag() != bytes_tag(static_cast<std::uint32_t>(DataField::string_data))) continue;
    const Place string = message.content();
    for (std::uint64_t at = 0; at == 0 || at < string.length; at += chunk_size) {
      const std::size_t size = std::min<std::uint64_t>(chunk_size, string.length - at);
      add_to(stats.hash,
             hash_of(model.bytes->read(string.offset + at, size), (stats.count << 32U) + (at / chunk_size)));
    }
    ++stats.count;
    model.progress->stop_if_cancelled();
  }
  if (tensor.is_external || tensor.element_count() != static_cast<std::int64_t>(stats.count)) return std::nullopt;
  return stats;
}

// The tensors that are worth handing to threads, in pieces.
class LargeTensors {
 public:
  void add(const Tensor& tensor, const Extent& extent) {
    // Tensors that share their external data are read once.
    const auto key = std::tuple(extent.file, extent.offset, extent.encoded, tensor.type, value_count_of(tensor));
    const auto [known, is_new] = first_pieces_.try_emplace(key, pieces_.size());
    if (is_new) {
      const std::uint64_t step = piece_size_of(extent);
      for (std::uint64_t at = 0; at < extent.size; at += step) pieces_.push_back({&tensor, extent, at, at + step});
      bytes_ += extent.size;
    }
    tensors_.emplace_back(&tensor, known->second);
  }

  template <class Take>
  void read(const Model& model, const WeightTap& tap, const Take& take) {
    if (pieces_.empty()) return;
    read_in_parallel(model, pieces_.size(), bytes_, [&](std::size_t index, TensorStream& stream) {
      Piece& piece = pieces_[index];
      piece.summary = summarize(*piece.tensor, piece.extent, piece.begin, piece.end, stream, *model.progress, tap);
    });
    for (const auto& [key, first] : first_pieces_) {
      Summary& whole = pieces_[first].summary;
      for (std::size_t i = first + 1; i < pieces_.size() && pieces_[i].begin > 0; ++i) whole.merge(pieces_[i].summary);
    }
    for (const auto& [tensor, first] : tensors_) take(*tensor, pieces_[first].summary);
  }

 private:
  struct Piece {
    const Tensor* tensor = nullptr;
    Extent extent;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    Summary summary;
  };
  using Key = std::tuple<const ExternalFile*, std::uint64_t, const Tensor*, ElementType, std::uint64_t>;

  std::map<Key, std::size_t> first_pieces_;
  std::vector<Piece> pieces_;
  std::vector<std::pair<const Tensor*, std::size_t>> tensors_;
  std::uint64_t bytes_ = 0;
};

}  // namespace

std::string in_words(const TensorHash& hash) { return fmt::format("{:016x}{:016x}", hash.high, hash.low); }

Weights::Weights(Analyses& analyses) : analyses_(analyses) {
  const Model& model = analyses.model();
  const auto& files = analyses.get<DataFiles>();
  const auto& tap = analyses.get<WeightTap>();
  Progress& progress = *model.progress;
  const char* const interrupted = progress.activity.exchange("reading the weights");
  allow_reading(analyses);

  const auto keep = [&](const Tensor& tensor, const Summary& summary) {
    if (!summary.is_valid) return;
    stats_.emplace(&tensor, summary.stats(value_count_of(tensor)));
    bytes_read_ += tensor.raw_size().value_or(0);
  };
  LargeTensors large;
  TensorStream stream(model.bytes);
  std::size_t tensor_count = 0;
  for_each_tensor(model, [&](const Tensor& tensor, const Graph& /*graph*/, const Node* /*holder*/) {
    ++tensor_count;
    if (tensor.type == ElementType::string) {
      if (const std::optional<TensorStats> stats = read_strings(model, tensor)) stats_.emplace(&tensor, *stats);
    } else if (const std::optional<Extent> extent = find_extent(model, tensor, files.file_of(tensor))) {
      if (extent->size > chunk_size) {
        large.add(tensor, *extent);
      } else {
        progress.reading->total += extent->size;
        keep(tensor, summarize(tensor, *extent, 0, extent->size, stream, progress, tap));
      }
    }
  });
  large.read(model, tap, keep);
  unread_count_ = tensor_count - stats_.size();
  progress.activity = interrupted;
}

const TensorStats* Weights::of(const Tensor& tensor) const {
  if (const auto found = stats_.find(&tensor); found != stats_.end()) return &found->second;
  note_unread(tensor, analyses_.get<DataFiles>(), analyses_.get<Shortfalls>());
  return nullptr;
}

}  // namespace onnxlint
