#pragma once

#include "linter/finding/finding.h"
#include "linter/structure/site.h"

namespace onnxlint {

/// The site as plain data: names, and a byte range or a line and column.
Location locate(const Model& model, const Site& site);

}  // namespace onnxlint
