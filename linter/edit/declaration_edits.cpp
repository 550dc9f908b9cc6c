#include "linter/edit/declaration_edits.h"

#include "linter/edit/fields.h"

namespace onnxlint {
namespace {

std::string encode_size(const Expr& size) {
  if (size.number()) return integer_field(field::dim::size, *size.number());
  return size.is_explicit() ? bytes_field(field::dim::name, in_words(size)) : std::string();
}

std::string encode_shape(Dims dims) {
  std::string shape;
  for (const Expr& size : dims) shape += bytes_field(field::shape::dim, encode_size(size));
  return bytes_field(field::tensor_type::shape, shape);
}

std::string encode_type(ElementType element, Dims dims) {
  const std::string tensor = integer_field(field::tensor_type::element, static_cast<int>(element)) + encode_shape(dims);
  return bytes_field(field::value_info::type, bytes_field(field::type::tensor, tensor));
}

// The loader keeps the last of a field that repeats. Absent if the type, however nested, is not a dense tensor's.
std::optional<Place> find_tensor_type(const Edits& edits, const ValueInfo& entry) {
  const auto last = [&](Place message, std::uint32_t number) { return edits.find(message, number).back(); };
  if (!entry.type) return std::nullopt;
  Place place = last(entry.place, field::value_info::type);
  const Type* type = entry.type;
  for (; type->item; type = type->item) {
    if (type->kind == TypeKind::map) {
      place = last(last(place, field::type::map), field::map_type::value);
    } else {
      const std::uint32_t kind = type->kind == TypeKind::sequence ? field::type::sequence : field::type::optional;
      place = last(last(place, kind), field::container_type::item);
    }
  }
  return type->kind == TypeKind::tensor ? std::optional(last(place, field::type::tensor)) : std::nullopt;
}

std::vector<Place> find_dims(const Edits& edits, Place tensor_type) {
  return edits.find(edits.find(tensor_type, field::tensor_type::shape).back(), field::shape::dim);
}

// Keeps the dimension's denotation.
void set_size(Edits& edits, Place dim, std::string encoded) {
  edits.set(dim, field::dim::name, {});
  edits.set(dim, field::dim::size, std::move(encoded));
}

}  // namespace

std::string encode_declaration(std::string_view name, ElementType element, std::span<const std::int64_t> dims) {
  return bytes_field(field::value_info::name, name) + encode_type(element, std::vector<Expr>(dims.begin(), dims.end()));
}

bool can_declare(const Facts& facts) { return facts.rank() && facts.has_type() && !facts.is_assumed; }

void declare(Edits& edits, const ValueInfo& entry, const Facts& facts) {
  const std::optional<Place> tensor_type = find_tensor_type(edits, entry);
  if (!tensor_type) {
    edits.set(entry.place, field::value_info::type, encode_type(facts.element, *facts.shape));
  } else if (!entry.type->shape || entry.type->shape->size() != facts.rank()) {
    edits.set(*tensor_type, field::tensor_type::shape, encode_shape(*facts.shape));
  } else {
    const std::vector<Place> dims = find_dims(edits, *tensor_type);
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      const Expr& size = (*facts.shape)[axis];
      if (size.is_explicit()) set_size(edits, dims[axis], encode_size(size));
    }
  }
}

void declare_shape(Edits& edits, const ValueInfo& entry, Dims sizes) {
  const Place tensor_type = *find_tensor_type(edits, entry);
  if (entry.type->shape->size() != sizes.size()) {
    edits.set(tensor_type, field::tensor_type::shape, encode_shape(sizes));
    return;
  }
  const std::vector<Place> dims = find_dims(edits, tensor_type);
  for (std::size_t axis = 0; axis < dims.size(); ++axis) set_size(edits, dims[axis], encode_size(sizes[axis]));
}

void name_dimension(Edits& edits, const ValueInfo& entry, std::size_t axis, std::string_view name) {
  set_size(edits, find_dims(edits, *find_tensor_type(edits, entry))[axis], bytes_field(field::dim::name, name));
}

void undeclare_shape(Edits& edits, const ValueInfo& entry) {
  if (const std::optional<Place> tensor_type = find_tensor_type(edits, entry)) {
    edits.set(*tensor_type, field::tensor_type::shape, {});
  }
}

}  // namespace onnxlint
