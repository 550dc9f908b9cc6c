#include "linter/load/tensor_stream.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "linter/load/lfs_pointer.h"
#include "linter/load/packed_elements.h"
#include "linter/load/wire_schema.h"

namespace onnxlint {
namespace {

bool holds_varints(DataField field) {
  return field == DataField::int32_data || field == DataField::int64_data || field == DataField::uint64_data;
}

// Whether the current field is part of the payload, and not an unknown one with the same number.
bool is_part_of(const WireMessage& message, DataField field) {
  return message.field() == static_cast<std::uint32_t>(field) && content_of(message, Content::tensor).has_value();
}

std::optional<Extent> external_extent(const Tensor& tensor, std::uint64_t size, const ExternalFile* file) {
  const ExternalRange range = external_range(tensor);
  if (!file || file->status != ExternalFile::Status::present || range.malformed) return std::nullopt;
  if ((range.length.value_or(0) != 0 && range.length != size) || range.offset + size > file->size) return std::nullopt;
  return Extent{.file = file, .offset = range.offset, .size = size};
}

// Gathers decoded bytes, and hands them over a chunk at a time.
class Chunker {
 public:
  Chunker(std::uint64_t size, const TensorStream::Take& take)
      : size_(size), take_(take), buffer_(std::min<std::uint64_t>(size, full) + sizeof(std::uint64_t), '\0') {}

  void add_entry(std::uint64_t entry, std::size_t width) {
    if (offset_ + filled_ + width > size_) {
      has_too_much_ = true;
      return;
    }
    std::memcpy(&buffer_[filled_], &entry, sizeof entry);
    filled_ += width;
    if (filled_ == full) hand_over();
  }

  void add_bytes(std::string_view bytes) {
    has_too_much_ = has_too_much_ || offset_ + filled_ + bytes.size() > size_;
    while (!bytes.empty() && !has_too_much_) {
      const std::size_t copied = bytes.copy(&buffer_[filled_], full - filled_);
      bytes.remove_prefix(copied);
      filled_ += copied;
      if (filled_ == full) hand_over();
    }
  }

  bool finish() {
    if (has_too_much_ || offset_ + filled_ != size_) return false;
    while (filled_ > 0) hand_over();
    return true;
  }

 private:
  static constexpr std::size_t full = chunk_size + chunk_lookahead;

  void hand_over() {
    const std::string_view all(buffer_.data(), filled_);
    const std::string_view chunk = all.substr(0, chunk_size);
    take_({.offset = offset_, .bytes = chunk, .with_lookahead = all});
    offset_ += chunk.size();
    filled_ -= chunk.size();
    std::memmove(buffer_.data(), &buffer_[chunk.size()], filled_);
  }

  std::uint64_t size_;
  const TensorStream::Take& take_;
  std::string buffer_;
  std::uint64_t offset_ = 0;
  std::size_t filled_ = 0;
  bool has_too_much_ = false;
};

// A number may straddle two reads, so the decoder keeps its state between them.
class VarintDecoder {
 public:
  VarintDecoder(Chunker& chunker, unsigned entry_bits) : chunker_(chunker), entry_bits_(entry_bits) {}

  bool add(std::string_view bytes) {
    for (const char next : bytes) {
      if (shift_ >= 64) return false;
      const auto byte = static_cast<unsigned char>(next);
      number_ |= std::uint64_t{byte & 0x7FU} << shift_;
      shift_ += 7;
      if (byte >= 0x80) continue;
      add_entry();
      number_ = shift_ = 0;
    }
    return true;
  }

  [[nodiscard]] bool is_inside_number() const { return shift_ != 0; }

  void finish() {
    if (spare_bits_ > 0) chunker_.add_entry(spare_, 1);
  }

 private:
  void add_entry() {
    if (entry_bits_ >= 8) {
      chunker_.add_entry(number_, entry_bits_ / 8);
      return;
    }
    spare_ |= (number_ & ((1U << entry_bits_) - 1)) << spare_bits_;
    spare_bits_ += entry_bits_;
    if (spare_bits_ < 8) return;
    chunker_.add_entry(spare_, 1);
    spare_ >>= 8U;
    spare_bits_ -= 8;
  }

  Chunker& chunker_;
  unsigned entry_bits_;
  std::uint64_t spare_ = 0;  // Bits of entries that do not fill a byte yet.
  unsigned spare_bits_ = 0;
  std::uint64_t number_ = 0;
  unsigned shift_ = 0;
};

}  // namespace

std::optional<Extent> find_extent(const Model& model, const Tensor& tensor, const ExternalFile* file) {
  const std::optional<std::uint64_t> size = tensor.raw_size();
  if (!size || tensor.is_segment) return std::nullopt;
  if (tensor.is_external) return external_extent(tensor, *size, file);
  if (tensor.payloads.empty() && size == 0) return Extent();
  if (tensor.payloads.size() != 1) return std::nullopt;

  const DataField field = tensor.payloads.front().field;
  if (field != DataField::raw_data && field != typed_field_of(tensor.type)) return std::nullopt;
  // No entry decodes to more than eight bytes, which keeps a false claim of size from costing anything.
  if (*size / 8 > tensor.place.length) return std::nullopt;
  const Extent encoded{.size = *size, .encoded = &tensor};
  if (holds_varints(field)) return encoded;

  std::optional<Place> run;
  for (WireMessage message(*model.bytes, tensor.place, 1); message.next();) {
    if (!is_part_of(message, field)) continue;
    if (run && field != DataField::raw_data) return encoded;
    run = message.content();
  }
  if (!run || run->length != size) return std::nullopt;
  return Extent{.offset = run->offset, .size = *size};
}

bool TensorStream::read(const Extent& extent, std::uint64_t begin, std::uint64_t end, const Take& take) {
  if (extent.encoded) return decode(extent, take);
  ByteSource* const source = extent.file ? open(*extent.file) : model_bytes_.get();
  if (!source) return false;
  for (std::uint64_t at = begin; at < std::min(end, extent.size); at += chunk_size) {
    const std::size_t wanted = std::min<std::uint64_t>(chunk_size + chunk_lookahead, extent.size - at);
    const std::string_view bytes = source->read(extent.offset + at, wanted);
    if (bytes.size() < wanted) throw IoError("A file of external data shrank while it was being read");
    take({.offset = at, .bytes = bytes.substr(0, chunk_size), .with_lookahead = bytes});
  }
  return true;
}

ByteSource* TensorStream::open(const ExternalFile& file) {
  if (open_file_ == &file) return file_bytes_.get();
  open_file_ = &file;
  try {
    file_bytes_ = ByteSource::open(file.path);
    if (is_lfs_pointer(*file_bytes_)) file_bytes_.reset();
  } catch (const IoError&) {
    file_bytes_.reset();  // `missing-external-data` says why.
  }
  return file_bytes_.get();
}

bool TensorStream::decode(const Extent& extent, const Take& take) {
  const Tensor& tensor = *extent.encoded;
  const DataField field = tensor.payloads.front().field;
  Chunker chunker(extent.size, take);
  VarintDecoder varints(chunker, bits_of(tensor.type) * elements_per_entry(tensor.type));
  for (WireMessage message(*model_bytes_, tensor.place, 1); message.next();) {
    if (!is_part_of(message, field)) continue;
    const Place run = message.content();
    for (std::uint64_t at = run.offset; at < run.end(); at += chunk_size) {
      const std::string_view bytes = model_bytes_->read(at, std::min<std::uint64_t>(chunk_size, run.end() - at));
      if (!holds_varints(field)) {
        chunker.add_bytes(bytes);
      } else if (!varints.add(bytes)) {
        return false;
      }
    }
    if (varints.is_inside_number()) return false;
  }
  varints.finish();
  return chunker.finish();
}

}  // namespace onnxlint
