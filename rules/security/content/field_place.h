#pragma once

#include <string>

#include "linter/load/wire_schema.h"
#include "linter/structure/site.h"

namespace onnxlint::rules {

/// One field of the model's encoding.
struct Field {
  Content owner = Content::model;  ///< The message that it is in.
  std::uint32_t number = 0;
  Place place;
  std::string label;  ///< The name of the attribute, or the key of the metadata entry, that it is in.
};

/// Whether the field holds the name of something.
bool is_name(Content owner, std::uint32_t number);

struct FieldPlace {
  Site site;           ///< The innermost node, value or graph around the field.
  std::string phrase;  ///< "the doc string of `Relu` node `act`".
};

/// Goes through the whole model, so call it for findings only.
FieldPlace place_of(const Field& field, const Model& whole);

}  // namespace onnxlint::rules
