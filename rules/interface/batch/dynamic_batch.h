#pragma once

#include <optional>
#include <span>

#include "linter/edit/edits.h"
#include "linter/engine/context.h"

namespace onnxlint {

/// An input, and its axis that is to be the batch.
using BatchAxis = std::pair<const ValueInfo*, std::size_t>;

/// The edits that name these axes `batch` and free the Reshapes behind them. Absent unless the axis analysis shows
/// that the batch is then free.
std::optional<Edits> free_batch(std::span<const BatchAxis> axes, Context& context);

}  // namespace onnxlint
