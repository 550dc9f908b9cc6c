#include "linter/load/wire_schema.h"

#include <array>
#include <initializer_list>

namespace onnxlint {
namespace {

struct Field {
  std::uint32_t number;
  Content content;
};

using Layout = std::array<std::optional<Content>, 27>;  // By field number.

constexpr auto layouts = [] {
  using enum Content;
  std::array<Layout, static_cast<std::size_t>(simple_sharding) + 1> table{};
  const auto define = [&](Content owner, std::initializer_list<Field> fields) {
    for (const Field& field : fields) table.at(static_cast<std::size_t>(owner)).at(field.number) = field.content;
  };
  // clang-format off
  define(model, {{1, integer}, {2, bytes}, {3, bytes}, {4, bytes}, {5, integer}, {6, bytes}, {7, graph}, {8, opset},
                 {14, entry}, {20, training_info}, {25, function}, {26, device_configuration}});
  define(graph, {{1, node}, {2, bytes}, {5, tensor}, {10, bytes}, {11, value_info}, {12, value_info}, {13, value_info},
                 {14, annotation}, {15, sparse_tensor}, {16, entry}});
  define(node, {{1, bytes}, {2, bytes}, {3, bytes}, {4, bytes}, {5, attribute}, {6, bytes}, {7, bytes}, {8, bytes},
                {9, entry}, {10, node_configuration}});
  define(attribute, {{1, bytes}, {2, real}, {3, integer}, {4, bytes}, {5, tensor}, {6, graph}, {7, reals},
                     {8, integers}, {9, bytes}, {10, tensor}, {11, graph}, {13, bytes}, {14, type}, {15, type},
                     {20, integer}, {21, bytes}, {22, sparse_tensor}, {23, sparse_tensor}});
  define(value_info, {{1, bytes}, {2, type}, {3, bytes}, {4, entry}});
  define(tensor, {{1, integers}, {2, integer}, {3, segment}, {4, reals}, {5, integers}, {6, bytes}, {7, integers},
                  {8, bytes}, {9, bytes}, {10, doubles}, {11, integers}, {12, bytes}, {13, entry}, {14, integer},
                  {16, entry}});
  define(sparse_tensor, {{1, tensor}, {2, tensor}, {3, integers}});
  define(segment, {{1, integer}, {2, integer}});
  // An opaque type is two strings, like an entry.
  define(type, {{1, tensor_type}, {4, wrapper_type}, {5, map_type}, {6, bytes}, {7, entry}, {8, tensor_type},
                {9, wrapper_type}});
  define(tensor_type, {{1, integer}, {2, shape}});
  define(wrapper_type, {{1, type}});
  define(map_type, {{1, integer}, {2, type}});
  define(shape, {{1, dimension}});
  define(dimension, {{1, integer}, {2, bytes}, {3, bytes}});
  define(opset, {{1, bytes}, {2, integer}});
  define(function, {{1, bytes}, {4, bytes}, {5, bytes}, {6, bytes}, {7, node}, {8, bytes}, {9, opset}, {10, bytes},
                    {11, attribute}, {12, value_info}, {13, bytes}, {14, entry}});
  define(entry, {{1, bytes}, {2, bytes}});
  define(annotation, {{1, bytes}, {2, entry}});
  define(training_info, {{1, graph}, {2, graph}, {3, entry}, {4, entry}});
  define(device_configuration, {{1, bytes}, {2, integer}, {3, bytes}});
  define(node_configuration, {{1, bytes}, {2, sharding}, {3, integer}});
  define(sharding, {{1, bytes}, {2, integers}, {3, device_group}, {4, sharded_dim}});
  define(device_group, {{1, integer}, {2, integers}});
  define(sharded_dim, {{1, integer}, {2, simple_sharding}});
  define(simple_sharding, {{1, integer}, {2, bytes}, {3, integer}});
  // clang-format on
  return table;
}();

bool is_carried_by(Content content, WireType wire) {
  using enum Content;
  if (wire == WireType::varint) return content == integer || content == integers;
  if (wire == WireType::fixed32) return content == real || content == reals;
  if (wire == WireType::fixed64) return content == doubles;
  return content != integer && content != real;
}

}  // namespace

std::optional<Content> content_of(const WireMessage& message, Content owner) {
  const Layout& layout = layouts.at(static_cast<std::size_t>(owner));
  const std::optional<Content> content = message.field() < layout.size() ? layout[message.field()] : std::nullopt;
  return content && is_carried_by(*content, message.wire_type()) ? content : std::nullopt;
}

void check_field(const WireMessage& message, Content owner) {
  using enum Content;
  const std::optional<Content> content = content_of(message, owner);
  if (content == integers) message.each_integer([](std::int64_t) {});
  if (content == reals) message.require_multiple_of(sizeof(float));
  if (content == doubles) message.require_multiple_of(sizeof(double));
  if (!content || !is_message(*content)) return;
  for (WireMessage inner = message.message(); inner.next();) check_field(inner, *content);
}

}  // namespace onnxlint
