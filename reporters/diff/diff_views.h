#pragma once

// The reports of `onnxlint diff`. All text from a model comes out printable, and never opens a line.

#include <string>

#include "linter/diff/diff_run.h"

namespace onnxlint::views {

struct DiffStyle {
  bool colour = false;
  bool fold = true;  ///< Whether a long list may be cut short.
};

std::string diff_text(const DiffResult& result, DiffStyle style);
std::string diff_json(const DiffResult& result, DiffStyle style);
std::string diff_markdown(const DiffResult& result, DiffStyle style);
/// Annotations for what can fail the run.
std::string diff_github(const DiffResult& result, DiffStyle style);

}  // namespace onnxlint::views
