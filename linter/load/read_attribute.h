#pragma once

#include <functional>
#include <string_view>

#include <array>
#include "linter/load/wire.h"
#include "linter/model/arena.h"
#include "linter/model/attribute.h"

namespace onnxlint {

/// By `AttributeType`: the field of an AttributeProto that holds such a value.
constexpr auto attribute_fields = std::to_array<std::uint32_t>({0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 22, 23, 14, 15});

/// Reads a graph held by the attribute of the given name.
using SubgraphReader = std::function<const Graph*(WireMessage, std::string_view attribute)>;

Attribute read_attribute(WireMessage message, Arena& arena, const SubgraphReader& read_subgraph);

}  // namespace onnxlint
