#pragma once

// What `view` writes. viewer/src/document.ts describes the JSON, which only that page reads.

#include <string>
#include <string_view>

#include "linter/engine/settings.h"
#include "linter/structure/analyses.h"
#include "reporters/reporter.h"

namespace onnxlint::viewer {

/// Every graph, node and value as JSON, with what the analyses know of each. It holds no weights and no secrets.
std::string describe_graph(Analyses& analyses, const Settings& settings);

/// The findings of a run over one file, with its description. That is empty if the file is no model.
std::string document_of(const reporters::Run& run, std::string_view description);

/// A page that draws the document, and needs nothing else.
std::string page_of(std::string_view document);

}  // namespace onnxlint::viewer
