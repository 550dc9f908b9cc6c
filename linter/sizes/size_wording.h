#pragma once

// How findings, `inspect` and `diff` speak of accepted sizes.

#include <string>

#include "linter/sizes/accepted_sizes.h"

namespace onnxlint {

/// "`height` is 33 and `width` is 32".
std::string point_text(const AcceptedSizes& sizes, const Point& point, std::span<const std::size_t> axes);
/// What the node meets at sizes that it refuses: "`Concat` node `up` needs the sizes 32 and 33 to be equal".
std::string refusal_text(const Demand& demand, const Point& point);
/// Both, at a size that only this limit refuses and that is near those which run.
std::string example_text(const AcceptedSizes& sizes, const Scenario& scenario, std::size_t axis, const Limit& limit);
/// "`total` must equal `past+seq`", "`past+seq` must be at most 1024".
std::string link_text(const AcceptedSizes& sizes, const Link& link);

/// For each given size that the model refuses: "`height` must be a multiple of 32; the nearest that are: 32 and 64".
std::vector<std::string> unmet_laws(const AcceptedSizes& sizes, const Graph& graph, const GivenSizes& given);

}  // namespace onnxlint
