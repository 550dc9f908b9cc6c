#include "reporters/views/value_json.h"

#include "reporters/views/shown.h"

namespace onnxlint::views {

void write_value_members(JsonWriter& json, const Value& value, const Inference& inference) {
  const Facts& facts = inference.of(value);
  json.key("name").string(shown(value.name));
  facts.has_type() ? json.key("type").string(type_text(facts)) : json.key("type").literal("null");
  json.key("shape");
  if (!facts.rank()) {
    json.literal("null");
    return;
  }
  json.array([&] {
    for (const Expr& size : *facts.shape) {
      if (size.is_symbolic() && size.is_explicit()) {
        json.string(shown(in_words(size)));
      } else {
        json.literal(size.number() ? in_words(size) : "null");
      }
    }
  });
}

}  // namespace onnxlint::views
