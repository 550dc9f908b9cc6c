#pragma once

// The text of a model that no computation reads: doc strings, metadata, graph names and the producer.

#include <cstdint>
#include <functional>
#include <string_view>

#include "linter/model/model.h"

namespace onnxlint {

struct Prose {
  /// Who reads it. Applications get the model's own texts from their runtime, and keep labels and settings there.
  enum class Reader : std::uint8_t { people, applications };

  Reader reader = Reader::people;
  std::string_view label;  ///< The field's name, or a metadata entry's key.
  bool is_metadata = false;
  std::string_view text;
  std::uint32_t field = 0;
  Place place;
};

/// Visits each such text, in the order of the file. The views last for one call.
void for_each_prose(const Model& model, const std::function<void(const Prose&)>& visit);

}  // namespace onnxlint
