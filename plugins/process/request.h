#pragma once

// Helpers for the lines that are sent to a plugin's process.

#include <fmt/format.h>

#include <cmath>
#include <concepts>
#include <string>
#include <string_view>

#include "linter/model/attribute.h"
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

/// With the fewest digits that tell it from others of its type: `1e-05`. JSON has no infinity or NaN, so they become
/// the strings `inf`, `-inf` and `nan`.
void write_real(JsonWriter& json, std::floating_point auto real) {
  const std::string text = std::isnan(real) ? "nan" : fmt::to_string(real);
  if (!std::isfinite(real)) {
    json.string(text);
  } else {
    json.literal(text.find_first_of(".e") == std::string::npos ? text + ".0" : text);
  }
}

/// The member `value` of an attribute that holds numbers or strings, and nothing for any other.
void write_plain_value(JsonWriter& json, const Attribute& held);

}  // namespace onnxlint::plugins::protocol
