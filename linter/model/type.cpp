#include "linter/model/type.h"

#include <fmt/format.h>

#include "linter/text/formatting.h"

namespace onnxlint {

std::string in_words(const Dim& dim) {
  if (dim.size) return std::to_string(*dim.size);
  return dim.name.empty() ? "?" : std::string(dim.name);
}

std::string wrap_type_text(TypeKind kind, ElementType key, const std::string& item) {
  switch (kind) {
    case TypeKind::tensor:
      return item;
    case TypeKind::sparse_tensor:
      return fmt::format("sparse_tensor({})", item);
    case TypeKind::sequence:
      return fmt::format("seq({})", item);
    case TypeKind::map:
      return fmt::format("map({}, {})", key, item);
    case TypeKind::optional:
      return fmt::format("optional({})", item);
    case TypeKind::opaque:
      return "opaque";
    case TypeKind::unknown:
      break;
  }
  return "?";
}

std::string in_words(const Type& type) {
  if (!type.is_tensor()) return wrap_type_text(type.kind, type.element, type.item ? in_words(*type.item) : "?");
  std::string text = in_words(type.element);
  if (!type.shape) {
    text += "[]";
  } else if (!type.shape->empty()) {
    text += fmt::format("[{}]", separated(*type.shape, ","));
  }
  return wrap_type_text(type.kind, type.element, text);
}

}  // namespace onnxlint
