#include "linter/load/read_attribute.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "linter/load/read_data.h"
#include "linter/load/wire_schema.h"

namespace onnxlint {
namespace {

using enum AttributeType;

constexpr auto types_by_field = [] {
  std::array<AttributeType, std::ranges::max(attribute_fields) + 1> by_field{};
  for (std::size_t type = 0; type < attribute_fields.size(); ++type)
    by_field.at(attribute_fields.at(type)) = static_cast<AttributeType>(type);
  return by_field;
}();

AttributeType field_type(const WireMessage& message) {
  const AttributeType type = message.field() < types_by_field.size() ? types_by_field[message.field()] : undefined;
  return type != undefined && content_of(message, Content::attribute) ? type : undefined;
}

template <class T, class Append>
std::span<const T> collect(WireMessage message, AttributeType wanted, Arena& arena, const Append& append) {
  std::vector<T> items;
  items.reserve(8);
  while (message.next()) {
    if (field_type(message) == wanted) append(message, items);
  }
  return arena.copy(items);
}

Attribute::Items read_items(const WireMessage& message, AttributeType wanted, std::string_view name, Arena& arena,
                            const SubgraphReader& read_subgraph) {
  const auto each = [&]<class Read>(const Read& read) {
    return collect<std::invoke_result_t<Read, const WireMessage&>>(
        message, wanted, arena, [&](const WireMessage& field, auto& items) { items.push_back(read(field)); });
  };
  switch (wanted) {
    case real:
    case reals:
      return collect<float>(message, wanted, arena, [](const WireMessage& field, auto& items) {
        field.each_fixed<float>([&](float item) { items.push_back(item); });
      });
    case integer:
    case integers:
      return collect<std::int64_t>(message, wanted, arena, [](const WireMessage& field, auto& items) {
        field.each_integer([&](std::int64_t item) { items.push_back(item); });
      });
    case string:
    case strings:
      return each([&](const WireMessage& field) { return arena.text(field.text()); });
    case tensor:
    case tensors:
      return each([&](const WireMessage& field) { return read_tensor(field.message(), arena); });
    case graph:
    case graphs:
      return each([&](const WireMessage& field) { return read_subgraph(field.message(), name); });
    case sparse_tensor:
    case sparse_tensors:
      return each([&](const WireMessage& field) { return read_sparse_tensor(field.message(), arena); });
    case type:
    case types:
      return each([&](const WireMessage& field) { return read_type(field.message(), arena); });
    case undefined:
      break;
  }
  return {};
}

}  // namespace

Attribute read_attribute(WireMessage message, Arena& arena, const SubgraphReader& read_subgraph) {
  // The name and type may follow the value, so the value is read in a second pass.
  const WireMessage from_start = message;
  Attribute attribute;
  while (message.next()) {
    if (message.tag() == bytes_tag(1)) {
      attribute.name = arena.text(message.text());
    } else if (message.tag() == bytes_tag(21)) {
      attribute.reference = arena.text(message.text());
    } else if (message.tag() == varint_tag(20)) {
      const std::int64_t number = message.integer();
      if (number >= 0 && number <= static_cast<int>(types)) attribute.type = static_cast<AttributeType>(number);
    } else if (const AttributeType field = field_type(message); field != undefined) {
      attribute.filled |= 1U << static_cast<unsigned>(field);
    }
  }
  if (attribute.filled == 0) return attribute;
  const AttributeType wanted =
      attribute.fills(attribute.type) ? attribute.type : static_cast<AttributeType>(std::countr_zero(attribute.filled));
  if (!std::has_single_bit(attribute.filled)) {
    for (WireMessage field = from_start; field.next();) {
      if (field_type(field) != wanted) check_field(field, Content::attribute);
    }
  }
  attribute.items = read_items(from_start, wanted, attribute.name, arena, read_subgraph);
  return attribute;
}

}  // namespace onnxlint
