#include "linter/load/text/parse_data.h"

#include <utility>

#include "linter/model/tensor.h"

namespace onnxlint {
namespace {

std::optional<ElementType> element_named(std::string_view name) {
  return name == "undefined" ? ElementType::undefined : parse_element_type(name);
}

bool names_container(std::string_view name) {
  return name == "seq" || name == "map" || name == "optional" || name == "sparse_tensor" || name == "opaque";
}

ElementType parse_element(Scanner& in) {
  const std::optional<ElementType> element = element_named(in.peek_identifier());
  if (!element) in.fail_expecting("a type such as `float` or `int64`");
  in.identifier();
  return *element;
}

// After the type of a scalar, `["location": ...]` is external data and not a shape.
bool starts_entries(Scanner ahead) {
  if (!ahead.accept("[") || ahead.peek() != '"') return false;
  ahead.string();
  return ahead.peek() == ':';
}

std::string parse_dim(Scanner& in, ParsedType& type) {
  WireWriter dim;
  if (in.accept("?")) {
    type.dims.reset();
  } else if (in.peek() == '"' || !in.peek_identifier().empty()) {
    dim.bytes(2, in.optional_name());
    type.dims.reset();
  } else {
    if (in.peek_number().empty()) in.fail_expecting("a dimension: a number, a name or `?`");
    const auto size = in.number<std::int64_t>();
    dim.integer(1, size);
    if (type.dims) type.dims->push_back(size);
  }
  return dim.release();
}

// `float` is a scalar, and `float[]` leaves the rank open.
ParsedType parse_tensor_type(Scanner& in) {
  ParsedType type{.element = parse_element(in), .dims = std::vector<std::int64_t>()};
  WireWriter tensor;
  WireWriter shape;
  tensor.integer(1, static_cast<int>(type.element));
  const bool has_brackets = !starts_entries(in) && in.accept("[");
  if (has_brackets) in.list("]", [&] { shape.bytes(1, parse_dim(in, type)); });
  if (has_brackets && shape.written().empty()) {
    type.dims.reset();
  } else {
    tensor.bytes(2, shape.written());
  }
  type.encoded = tensor.release();
  return type;
}

// `name`, or `domain, name`.
std::string parse_opaque(Scanner& in) {
  const auto word = [&] { return in.peek() == '"' ? in.string() : std::string(in.word()); };
  WireWriter out;
  std::string name = word();
  if (in.accept(",")) out.bytes(1, std::exchange(name, word()));
  if (!name.empty()) out.bytes(2, name);
  return out.release();
}

ParsedType parse_nested_type(Scanner& in, int depth) {
  if (depth > deepest_message) in.fail("types are nested deeper than protobuf's limit");
  WireWriter out;
  if (!names_container(in.peek_identifier())) {
    ParsedType type = parse_tensor_type(in);
    out.bytes(1, type.encoded);
    type.encoded = out.release();
    return type;
  }
  const std::string_view container = in.identifier();
  const auto item = [&] { return in.peek() == ')' ? "" : parse_nested_type(in, depth + 2).encoded; };
  in.expect("(");
  WireWriter content;
  if (container == "sparse_tensor") {
    out.bytes(8, parse_tensor_type(in).encoded);
  } else if (container == "opaque") {
    out.bytes(7, parse_opaque(in));
  } else if (container == "map") {
    content.integer(1, static_cast<int>(parse_element(in)));
    in.expect(",");
    content.bytes(2, item());
    out.bytes(5, content.written());
  } else {
    content.bytes(1, item());
    out.bytes(container == "seq" ? 4 : 9, content.written());
  }
  in.expect(")");
  return {.encoded = out.release()};
}

void parse_elements(Scanner& in, WireWriter& out, ElementType element) {
  const DataField field = typed_field_of(element);
  WireWriter packed;
  in.list("}", [&] {
    switch (field) {
      case DataField::float_data:
        return packed.fixed(in.number<float>());
      case DataField::double_data:
        return packed.fixed(in.number<double>());
      case DataField::int64_data:
        return packed.varint(static_cast<std::uint64_t>(in.number<std::int64_t>()));
      case DataField::uint64_data:
        return packed.varint(in.number<std::uint64_t>());
      case DataField::string_data:
        out.bytes(static_cast<std::uint32_t>(field), in.string());
        return;
      default:
        return packed.varint(static_cast<std::uint64_t>(in.number<std::int32_t>()));
    }
  });
  if (!packed.written().empty()) out.bytes(static_cast<std::uint32_t>(field), packed.written());
}

}  // namespace

bool starts_type(Scanner ahead) {
  const std::string_view name = ahead.identifier();
  if (names_container(name)) return ahead.peek() == '(';
  return element_named(name).has_value();
}

ParsedType parse_type(Scanner& in) { return parse_nested_type(in, 0); }

std::string parse_tensor(Scanner& in, const ParsedType& type, std::string_view name) {
  if (!type.dims) in.fail("a tensor with elements needs a type whose dimensions are all numbers");
  WireWriter out;
  for (const std::int64_t dim : *type.dims) out.integer(1, dim);
  out.integer(2, static_cast<int>(type.element));
  if (!name.empty()) out.bytes(8, name);
  if (in.accept("{")) {
    parse_elements(in, out, type.element);
  } else if (in.peek() == '[') {
    parse_entries(in, out, 13);
    out.integer(14, 1);
  } else if (!in.accept("...") && type.element == ElementType::string) {
    // libonnx prints `...` or nothing for elements that it cannot write, and a lone `}` for no strings.
    in.accept("}");
  }
  return out.release();
}

void parse_entries(Scanner& in, WireWriter& out, std::uint32_t field) {
  in.expect("[");
  in.list("]", [&] {
    WireWriter entry;
    entry.bytes(1, in.string());
    in.expect(":");
    entry.bytes(2, in.string());
    out.bytes(field, entry.written());
  });
}

}  // namespace onnxlint
