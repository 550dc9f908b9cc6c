#pragma once

#include <span>

#include "linter/finding/finding.h"
#include "linter/structure/analyses.h"
#include "linter/structure/site.h"

namespace onnxlint {

/// The site with its nearest neighbours or, if there is a `trail`, with the nodes on it. The number of boxes is
/// bounded, whatever the graph. Empty if nothing is connected to the site.
Picture draw_picture(Analyses& analyses, const Site& site, std::span<const Node* const> trail = {});

}  // namespace onnxlint
