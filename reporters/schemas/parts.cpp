#include "reporters/schemas/parts.h"

#include "linter/engine/rule.h"

namespace onnxlint::schemas {
namespace {

Json of_type(const char* type) { return with({}, "type", type); }

Json by_name(const std::vector<Key>& keys) {
  Json members = Json::object();
  for (const auto& [name, schema, description] : keys) {
    members[name] = description.empty() ? schema : with(schema, "description", description);
  }
  return members;
}

}  // namespace

Json with(Json schema, const char* keyword, Json value) {
  schema[keyword] = std::move(value);
  return schema;
}

Json text() { return of_type("string"); }
Json text_like(std::string_view pattern) { return with(text(), "pattern", pattern); }
Json boolean() { return of_type("boolean"); }
Json number() { return of_type("number"); }
Json whole_number(int least) { return with(of_type("integer"), "minimum", least); }
Json choice(const Names& names) { return with(text(), "enum", names); }
Json list_of(Json item) { return with(of_type("array"), "items", std::move(item)); }
Json one_or_list_of(const Json& item) { return any_of({item, with(list_of(item), "minItems", 1)}); }
Json any_of(const std::vector<Json>& alternatives) { return with({}, "anyOf", alternatives); }
Json map_of(Json value) { return with(of_type("object"), "additionalProperties", std::move(value)); }
Json defined(std::string_view name) { return with({}, "$ref", "#/definitions/" + std::string(name)); }

Json record(const std::vector<Key>& keys, const Names& required) {
  Json schema = with(of_type("object"), "properties", by_name(keys));
  if (!required.empty()) schema["required"] = required;
  return schema;
}

Json table(const std::vector<Key>& keys, const Names& required) {
  return with(record(keys, required), "additionalProperties", false);
}

Json severities() { return choice({in_words(Severity::error), in_words(Severity::warning), in_words(Severity::note)}); }

Names category_names() {
  Names names;
  for (int index = 0; index < category_count; ++index) names.push_back(in_words(static_cast<Category>(index)));
  return names;
}

std::string document(std::string_view title, const Json& top, const std::vector<Key>& definitions) {
  Json whole = with(with({}, "$schema", "http://json-schema.org/draft-07/schema#"), "title", title);
  whole.update(top);
  whole["definitions"] = by_name(definitions);
  // A plugin's description may hold any bytes.
  return whole.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace onnxlint::schemas
