#include "plugins/process/request.h"

#include <algorithm>

#include "linter/text/characters.h"
#include "linter/text/printable.h"

namespace onnxlint::plugins::protocol {

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::string_view run(text.begin(), std::ranges::find(text, !is_ascii(text.front()), is_ascii));
    valid += is_utf8(run) ? run : printable(run);
    text.remove_prefix(run.size());
  }
  return valid;
}

void write_plain_value(JsonWriter& json, const Attribute& held) {
  using enum AttributeType;
  if (held.type == integer) json.key("value").number(*held.integer());
  if (held.type == real) write_real(json.key("value"), *held.real());
  if (held.type == string) json.key("value").string(valid_utf8(*held.string()));
  if (held.type == strings) json.key("value").strings(held.list<std::string_view>(), valid_utf8);
  if (held.type != integers && held.type != reals) return;
  json.key("value").array([&] {
    for (const std::int64_t item : held.list<std::int64_t>()) json.number(item);
    for (const float item : held.list<float>()) write_real(json, item);
  });
}

}  // namespace onnxlint::plugins::protocol
