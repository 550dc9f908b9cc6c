#pragma once

// The facts that custom rules have and target profiles have not. Each function is a `Fact`, or makes one.

#include "linter/ops/traits.h"
#include "plugins/toml/logic.h"

namespace onnxlint::plugins::custom::analysed {

// Of a node.

/// Written, a default, or implied by the inputs.
Fact attribute(const std::string& name);
/// Unknown for a custom operator or a function.
Fact has_any(Trait traits);
/// At the sizes that the user gives.
Datum macs(const Node& node, Analyses& analyses);
Datum flops(const Node& node, Analyses& analyses);

// Of a value.

Datum elements(const Value& value, Analyses& analyses);
/// The least and the greatest that an element can be. An end that is open is unknown.
Datum bounds(const Value& value, Analyses& analyses);
/// The least and the greatest that are known to occur.
Datum reaches(const Value& value, Analyses& analyses);
Datum batch_axis(const Value& value, Analyses& analyses);

}  // namespace onnxlint::plugins::custom::analysed
