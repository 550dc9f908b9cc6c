#pragma once

#include <string>
#include <vector>

#include "linter/model/model.h"

namespace onnxlint::views {

/// A part of the file, and the line of the dump that stands for it.
struct Anchor {
  std::size_t line = 0;
  Place place;
};

struct Listing {
  std::string text;
  std::vector<Anchor> anchors;
};

/// What `dump_text` prints, with its anchors.
Listing list_model(const Model& model);

}  // namespace onnxlint::views
