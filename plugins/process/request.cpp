#include "plugins/process/request.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "linter/text/characters.h"
#include "linter/text/printable.h"

namespace onnxlint::plugins::protocol {
namespace {

template <class Real>
void write_any_real(JsonWriter& json, Real real) {
  const std::string text = std::isnan(real) ? "nan" : fmt::to_string(real);
  if (!std::isfinite(real)) {
    json.string(text);
  } else {
    json.literal(text.find_first_of(".e") == std::string::npos ? text + ".0" : text);
  }
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::string_view run(text.begin(), std::ranges::find(text, !is_ascii(text.front()), is_ascii));
    valid += is_utf8(run) ? run : printable(run);
    text.remove_prefix(run.size());
  }
  return valid;
}

void write_real(JsonWriter& json, double real) { write_any_real(json, real); }
void write_real(JsonWriter& json, float real) { write_any_real(json, real); }

}  // namespace onnxlint::plugins::protocol
