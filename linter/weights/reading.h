#pragma once

#include <cstdint>
#include <functional>

#include "linter/load/tensor_stream.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// Sets the meter's allowance for this model.
void allow_reading(Analyses& analyses);

/// How much of an extent a thread takes at a time. It does not depend on the number of threads, so rounding does not.
inline std::uint64_t piece_size_of(const Extent& extent) { return extent.encoded ? extent.size : 64 * chunk_size; }

/// Calls `work(index, stream)` for each index below `count`, on several threads if the `bytes` to be read are worth it.
/// `work` tells `Progress::count_read` what it has read. Rethrows the first exception.
void read_in_parallel(const Model& model, std::size_t count, std::uint64_t bytes,
                      const std::function<void(std::size_t, TensorStream&)>& work);

}  // namespace onnxlint
