#pragma once

// Changes to the entries of a graph's inputs, outputs and `value_info`.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "linter/edit/edits.h"
#include "linter/shapes/facts.h"

namespace onnxlint {

/// The content of an entry for a tensor of a fixed shape.
std::string encode_declaration(std::string_view name, ElementType element, std::span<const std::int64_t> dims);

/// Whether `declare` can state a whole type from these facts.
bool can_declare(const Facts& facts);
/// States what is known of a tensor. If the rank stays, so does each dimension of which nothing is known.
void declare(Edits& edits, const ValueInfo& entry, const Facts& facts);
/// States these sizes and no others. The entry must be a tensor's that has a shape.
void declare_shape(Edits& edits, const ValueInfo& entry, Dims sizes);
/// The entry must be a tensor's that has this axis.
void name_dimension(Edits& edits, const ValueInfo& entry, std::size_t axis, std::string_view name);
/// Leaves the shape open: that of the tensor, or of the tensors in a container.
void undeclare_shape(Edits& edits, const ValueInfo& entry);

}  // namespace onnxlint
