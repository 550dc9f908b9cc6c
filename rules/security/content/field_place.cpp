#include "rules/security/content/field_place.h"

#include <algorithm>
#include <array>

#include "linter/model/wording.h"

namespace onnxlint::rules {
namespace {

struct Role {
  Content owner;
  std::uint32_t number;
  std::string_view phrase;
  bool is_name = true;
};

using enum Content;
constexpr std::string_view doc_string = "the doc string";
constexpr auto roles = std::to_array<Role>({
    {node, 1, "the name of an input"},
    {node, 2, "the name of an output"},
    {node, 3, "the name"},
    {node, 4, "the operator"},
    {node, 7, "the domain"},
    {node, 8, "the overload"},
    {node, 6, doc_string, false},
    {attribute, 1, "the name of an attribute"},
    {attribute, 21, "an attribute reference"},
    {tensor, 8, "the name"},
    {tensor, 6, "a string", false},
    {tensor, 12, doc_string, false},
    {value_info, 1, "the name"},
    {value_info, 3, doc_string, false},
    {dimension, 2, "the name of a dimension"},
    {entry, 1, "a metadata key"},
    {graph, 2, "the name"},
    {graph, 10, doc_string, false},
    {function, 1, "the name"},
    {function, 4, "the name of an input"},
    {function, 5, "the name of an output"},
    {function, 6, "the name of an attribute"},
    {function, 10, "the domain"},
    {function, 13, "the overload"},
    {function, 8, doc_string, false},
    {opset, 1, "an imported domain"},
    {model, 2, "the producer's name"},
    {model, 3, "the producer's version"},
    {model, 4, "the domain"},
    {model, 6, doc_string, false},
});

const Role* role_of(Content owner, std::uint32_t number) {
  const auto* const found =
      std::ranges::find_if(roles, [&](const Role& role) { return role.owner == owner && role.number == number; });
  return found == roles.end() ? nullptr : found;
}

std::string describe(const Field& field) {
  if (field.owner == entry && field.number == 2) return "metadata entry " + quote(field.label);
  const Role* role = role_of(field.owner, field.number);
  const bool is_in_attribute = !field.label.empty() && field.owner != entry && (!role || field.owner == tensor);
  if (is_in_attribute && (field.owner != attribute || field.number == 4 || field.number == 9)) {
    return "attribute " + quote(field.label);
  }
  return role ? std::string(role->phrase) : fmt::format("field {}", field.number);
}

}  // namespace

bool is_name(Content owner, std::uint32_t number) {
  // Every text of a file is asked about, so there is a bit for each field.
  static constexpr auto names = [] {
    std::array<std::uint32_t, static_cast<std::size_t>(simple_sharding) + 1> by_owner{};
    for (const Role& role : roles)
      by_owner.at(static_cast<std::size_t>(role.owner)) |= role.is_name ? 1U << role.number : 0;
    return by_owner;
  }();
  return number < 32 && (names.at(static_cast<std::size_t>(owner)) >> number & 1U) != 0;
}

FieldPlace place_of(const Field& field, const Model& whole) {
  FieldPlace found{whole, "the model"};
  std::uint64_t smallest = UINT64_MAX;
  const auto is_closer = [&](Place around) {
    if (around.offset > field.place.offset || around.end() < field.place.end() || around.length >= smallest)
      return false;
    smallest = around.length;
    return true;
  };
  for (const Graph* each : whole.graphs) {
    if (is_closer(each->place)) found = {*each, in_words(*each)};
    for (const Node& holder : each->nodes) {
      if (is_closer(holder.place)) found = {holder, in_words(holder)};
    }
    for (const Value* value : each->values) {
      if (value->is_initializer() &&
          is_closer(value->initializer ? value->initializer->place : value->sparse_initializer()->place)) {
        found = {*value, "initializer " + quote(value->name)};
      }
    }
    if (each->role == GraphRole::function_body) continue;  // Its inputs and outputs are mere names.
    for (const auto& [kind, infos] :
         {std::pair("input", each->inputs), {"output", each->outputs}, {"value", each->value_infos}}) {
      for (const ValueInfo& info : infos) {
        if (is_closer(info.place)) found = {{*each, info}, fmt::format("{} {}", kind, info)};
      }
    }
  }
  // A text model's lines are known for whole parts only.
  if (!whole.is_text) found.site.place = field.place;
  found.phrase = fmt::format("{} of {}", describe(field), found.phrase);
  return found;
}

}  // namespace onnxlint::rules
