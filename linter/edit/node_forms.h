#pragma once

// Writes the operator and the attributes that a `GraphChange` gives a node.

#include "linter/edit/graph_change.h"

namespace onnxlint {

/// For a node that is to lie in `graph`: its fields but for its name, inputs and outputs.
std::string encode_form(const GraphChange& change, const GraphChange::Form& form, const Graph& graph,
                        const Model& model);
void edit_form(Edits& edits, const GraphChange& change, const GraphChange::Form& form, const Node& node);
/// Imports the form's domain where `graph` lacks it, unless `edits` does so already.
void import_domain(Edits& edits, const GraphChange::Form& form, const Graph& graph);

}  // namespace onnxlint
