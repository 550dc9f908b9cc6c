#pragma once

// Ways to look at a model, as `inspect` and `dump` print them. All text from the model comes out printable,
// and without secrets.

#include <string>
#include <vector>

#include "linter/model/model.h"

namespace onnxlint {
class Ranges;
}

namespace onnxlint::views {

/// The interface, opsets, producer, operator counts, parameter count and largest tensors.
std::string inspect_text(const Model& model);
std::string inspect_json(const Model& model);

/// Every graph, a node a line, with inferred shapes and without weights.
std::string dump_text(const Model& model);
std::string dump_json(const Model& model);
/// Likewise, with what each value can hold unless `ranges` is null.
std::string dump_text_with(const Model& model, const Ranges* ranges);
std::string dump_json_with(const Model& model, const Ranges* ranges);
/// The lines of `dump_text` as JSON, each with the bytes that it stands for, by which an editor places findings.
std::string dump_listing(const Model& model);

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
