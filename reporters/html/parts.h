#pragma once

// The parts of the HTML report. Text from a model enters the page only through `markup_text`, and never a script.

#include <span>
#include <string>

#include "linter/finding/finding.h"
#include "linter/finding/inventory.h"

namespace onnxlint::reporters::html {

/// An `<svg>`, with the data flowing downwards.
std::string svg_of(const Picture& picture);

/// A `<figure>` with the pixels of a trigger that is a picture. `place` is markup already.
std::string trigger_figure(const Inventory::Trigger& trigger, std::string_view place);

/// A `<table>` with a bar for each range, all on one scale.
std::string weight_table(std::span<const Inventory::Weight> weights);

}  // namespace onnxlint::reporters::html
