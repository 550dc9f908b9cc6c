#pragma once

// The dimensions of a model's inputs, by the names that users give sizes under.

#include <optional>
#include <string>

#include "linter/model/model.h"

namespace onnxlint {

/// False for what converters write for "any size". Two such dimensions have nothing to do with each other.
bool has_name(const Dim& dim);
/// `image_dim2`: what an axis is called if it has no name.
std::string unnamed_axis(std::string_view input, std::size_t axis);

/// The size of a free axis of an input. A shape that is given for one input holds for each name in it.
std::optional<std::int64_t> given_size(const Graph& graph, const GivenSizes& given, const ValueInfo& input,
                                       std::size_t axis);

/// Throws `UserError`, with a list of what the model has, for an unknown name, a wrong rank, or a size that contradicts
/// a fixed axis or another size.
void check_given_sizes(const Graph& graph, const GivenSizes& given);

}  // namespace onnxlint
