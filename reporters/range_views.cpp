#include "reporters/range_views.h"

#include "linter/text/phrases.h"

namespace onnxlint::views {
namespace {

// JSON has no infinity.
void write_ends(JsonWriter& json, const Reals& span) {
  for (const auto& [key, end] : {std::pair("min", span.low), std::pair("max", span.high)}) {
    json.key(key).literal(std::isfinite(end) ? fmt::format("{}", end + 0.0) : "null");
  }
}

}  // namespace

std::string range_text(const Value* value, const Ranges& ranges) {
  const Reals& bounds = ranges.of(value).bounds;
  std::string text =
      bounds == Reals::everything() ? "anything" : fmt::format("{}{}", bounds, bounds.has_nan ? " or NaN" : "");
  if (const Measured* measured = ranges.measured(value)) {
    text += fmt::format(", measured {}", measured->span);
    if (measured->infinities > 0) text += " and " + count_of(measured->infinities, "infinity", "infinities");
    if (measured->nans > 0) text += " and " + count_of(measured->nans, "NaN");
  }
  return text;
}

void write_range_members(JsonWriter& json, const Value& value, const Ranges& ranges) {
  const Reals& bounds = ranges.of(&value).bounds;
  json.key("range").object([&] {
    write_ends(json, bounds);
    json.key("zero").boolean(bounds.contains(0));
    json.key("infinite").boolean(bounds.has_infinity());
    json.key("nan").boolean(bounds.has_nan);
  });
  if (const Measured* measured = ranges.measured(&value)) {
    json.key("measured").object([&] {
      write_ends(json, measured->span);
      json.key("infinities").number(measured->infinities);
      json.key("nans").number(measured->nans);
    });
  }
}

}  // namespace onnxlint::views
