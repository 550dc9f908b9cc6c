#pragma once

#include <string_view>
#include <vector>

#include "linter/edit/node_edits.h"
#include "linter/ops/schema.h"
#include "linter/shapes/inference.h"

namespace onnxlint {

/// An attribute of an older opset, as the input that it has become.
struct MovedAttribute {
  std::string_view name;
  std::size_t index = 0;
  Literal literal;
  std::int64_t last_opset = 0;  ///< In which it is an attribute.
};

/// Empty unless every attribute that the schema lacks has a free input to go to.
std::vector<MovedAttribute> attributes_to_move(const Node& node, const Schema& schema, const Inference& inference);

void move_attributes(Edits& edits, const Node& node, std::span<const MovedAttribute> moves, const FreshNames& names);

}  // namespace onnxlint
