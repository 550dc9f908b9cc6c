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

/// The interface, opsets, producer, cost, operator counts, parameter count and largest tensors.
std::string inspect_text(const Model& model);
std::string inspect_json(const Model& model);

struct DumpStyle {
  bool with_cost = false;
  const Ranges* ranges = nullptr;  ///< What each value can hold, if that is to be shown.
};

/// Every graph, a node a line, with inferred shapes and without weights.
std::string dump_text(const Model& model, DumpStyle style = {});
std::string dump_json(const Model& model, DumpStyle style = {});
/// The lines of `dump_text` as JSON, each with the bytes that it stands for, by which an editor places findings.
std::string dump_listing(const Model& model, DumpStyle style = {});
/// The model itself in ONNX's text syntax, to be read back. It takes no style.
std::string dump_onnxtxt(const Model& model, DumpStyle style = {});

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
Listing list_model(const Model& model, DumpStyle style = {});

}  // namespace onnxlint::views
