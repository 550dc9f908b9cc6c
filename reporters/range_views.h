#pragma once

// How `dump --ranges` shows what a value can hold.

#include <string>

#include "linter/ranges/ranges.h"
#include "linter/text/json_writer.h"

namespace onnxlint::views {

/// "0 to 1 or NaN, measured 0.1 to 0.9".
std::string range_text(const Value* value, const Ranges& ranges);

/// Writes `range`, and `measured` if it was, into the open object.
void write_range_members(JsonWriter& json, const Value& value, const Ranges& ranges);

}  // namespace onnxlint::views
