#pragma once

// Helpers for the lines that are sent to a plugin's process.

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "linter/text/json_writer.h"

namespace onnxlint::plugins::protocol {

/// One whole line.
std::string request(std::string_view type, std::invocable<JsonWriter&> auto write_members) {
  JsonWriter json;
  json.object([&] {
    json.key("type").string(type);
    write_members(json);
  });
  return std::move(json).finish();
}

/// Text from a model, with `\xff` for each byte that is not UTF-8.
std::string valid_utf8(std::string_view text);

/// JSON has no infinity or NaN, so they become the strings `inf`, `-inf` and `nan`.
void write_real(JsonWriter& json, double real);
/// With the fewest digits that tell it from other 32-bit floats: `1e-05`.
void write_real(JsonWriter& json, float real);

}  // namespace onnxlint::plugins::protocol
