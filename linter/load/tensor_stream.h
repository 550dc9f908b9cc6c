#pragma once

// Streams the elements of tensors of any size through a small buffer, in the layout of `raw_data`.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "linter/load/external_data.h"
#include "linter/platform/byte_source.h"

namespace onnxlint {

/// Small enough to stay in a core's cache. A tensor's hash depends on it.
constexpr std::size_t chunk_size = 128 << 10;
/// How far a chunk lets its reader see into the next.
constexpr std::size_t chunk_lookahead = 1 << 10;

struct Chunk {
  std::uint64_t offset = 0;  ///< From the first element; a multiple of `chunk_size`.
  std::string_view bytes;
  std::string_view with_lookahead;  ///< The same bytes, and some that follow.
};

/// Where a tensor's elements lie, or any other run of bytes.
struct Extent {
  const ExternalFile* file = nullptr;  ///< Null for the model's own bytes.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// Set if the elements must be decoded from the tensor's fields, and so can be read only from the start.
  const Tensor* encoded = nullptr;
};

/// `file` is what the location of an external tensor leads to. Absent for strings, and if the data is malformed or out
/// of reach. Throws `IoError`.
std::optional<Extent> find_extent(const Model& model, const Tensor& tensor, const ExternalFile* file);

/// For one thread.
class TensorStream {
 public:
  using Take = std::function<void(const Chunk&)>;

  explicit TensorStream(std::shared_ptr<ByteSource> model_bytes) : model_bytes_(std::move(model_bytes)) {}

  /// Hands over the chunks that start in `[begin, end)`, in order; `begin` is a multiple of `chunk_size`. False if the
  /// file cannot be opened or the data turns out malformed, perhaps after some chunks. Throws `IoError`.
  bool read(const Extent& extent, std::uint64_t begin, std::uint64_t end, const Take& take);
  bool read(const Extent& extent, const Take& take) { return read(extent, 0, extent.size, take); }

 private:
  ByteSource* open(const ExternalFile& file);
  bool decode(const Extent& extent, const Take& take);

  std::shared_ptr<ByteSource> model_bytes_;
  const ExternalFile* open_file_ = nullptr;  // One at a time: a model may have a file for each tensor.
  std::shared_ptr<ByteSource> file_bytes_;
};

}  // namespace onnxlint
