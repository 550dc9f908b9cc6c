#pragma once

// What the schemas are made of.

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::schemas {

using Json = nlohmann::ordered_json;
using Names = std::vector<std::string_view>;

struct Key {
  std::string_view name;
  Json schema;
  std::string_view description;
};

Json text();
Json text_like(std::string_view pattern);
Json boolean();
Json number();
Json whole_number(int least = 0);
Json choice(const Names& names);
Json list_of(Json item);
Json one_or_list_of(const Json& item);
Json any_of(const std::vector<Json>& alternatives);
/// An object with keys of the user's choice.
Json map_of(Json value);
/// An object that may have further keys.
Json record(const std::vector<Key>& keys, const Names& required = {});
/// An object that has no other keys.
Json table(const std::vector<Key>& keys, const Names& required = {});
/// Stands for one of the document's definitions.
Json defined(std::string_view name);
Json with(Json schema, const char* keyword, Json value);

Json severities();
Names category_names();

std::string document(std::string_view title, const Json& top, const std::vector<Key>& definitions);

/// `custom`, which is one `[[custom]]` table, and the conditions that it refers to.
std::vector<Key> custom_rule_definitions();

}  // namespace onnxlint::schemas
