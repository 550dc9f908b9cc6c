#include "linter/load/text/parse_attribute.h"

#include <algorithm>
#include <array>

#include "linter/load/read_attribute.h"
#include "linter/load/text/parse_data.h"
#include "linter/model/attribute.h"

namespace onnxlint {
namespace {

using enum AttributeType;

struct ItemKind {
  AttributeType single;
  AttributeType list;
};

constexpr auto item_kinds = std::to_array<ItemKind>({{real, reals},
                                                     {integer, integers},
                                                     {string, strings},
                                                     {tensor, tensors},
                                                     {graph, graphs},
                                                     {sparse_tensor, sparse_tensors},
                                                     {type, types}});

const ItemKind& kind_of(AttributeType wanted) {
  return *std::ranges::find_if(item_kinds,
                               [&](const ItemKind& kind) { return kind.single == wanted || kind.list == wanted; });
}

AttributeType parse_annotation(Scanner& in) {
  for (int number = 0; number <= static_cast<int>(types); ++number) {
    const auto candidate = static_cast<AttributeType>(number);
    if (in_words(candidate) != in.peek_identifier()) continue;
    in.identifier();
    return candidate;
  }
  in.fail_expecting("an attribute type such as `int`, `floats` or `tensor`");
}

AttributeType type_of_next_item(Scanner ahead) {
  if (const std::string_view number = ahead.peek_number(); !number.empty()) {
    return number.find_first_not_of("-0123456789") == std::string_view::npos ? integer : real;
  }
  if (starts_type(ahead)) {
    parse_type(ahead);
    return ahead.at_any_of(",>]") ? type : tensor;
  }
  const bool is_quoted = ahead.peek() == '"';
  Scanner start = ahead;
  ahead.name("an attribute value");
  if (ahead.at_any_of("(=")) return graph;
  if (!is_quoted) start.fail_expecting("an attribute value (a string needs double quotes)");
  return string;
}

void parse_item(Scanner& in, WireWriter& out, AttributeType item, AttributeType whole, const GraphParser& parse_graph) {
  const std::uint32_t field = attribute_fields.at(static_cast<std::size_t>(whole));
  if (item == real) {
    out.real(field, in.number<float>());
  } else if (item == integer) {
    out.integer(field, in.number<std::int64_t>());
  } else if (item == string) {
    out.bytes(field, in.string());
  } else if (item == graph) {
    parse_graph(field);
  } else if (item == type) {
    out.bytes(field, in.at_any_of(",>]") ? "" : parse_type(in).encoded);
  } else if (item == tensor) {
    const ParsedType tensor_type = parse_type(in);
    const std::string name = in.optional_name();
    in.accept("=");
    out.bytes(field, parse_tensor(in, tensor_type, name));
  } else {
    in.fail("this syntax has no way to write a sparse tensor");
  }
}

}  // namespace

void parse_attribute_value(Scanner& in, WireWriter& out, const GraphParser& parse_graph) {
  const bool is_annotated = in.accept(":");
  AttributeType declared = is_annotated ? parse_annotation(in) : undefined;
  in.expect("=");
  const auto next_kind = [&] { return kind_of(declared == undefined ? type_of_next_item(in) : declared); };
  if (in.accept("@")) {
    out.bytes(21, in.peek() == '"' ? in.string() : std::string(in.word()));
  } else if (in.accept("[")) {
    if (declared == undefined && in.peek() == ']') in.fail("an empty list needs a type, as in `axes: ints = []`");
    const ItemKind kind = next_kind();
    in.list("]", [&] { parse_item(in, out, kind.single, kind.list, parse_graph); });
    declared = kind.list;
  } else if (const bool is_unprintable = declared == undefined || kind_of(declared).single == sparse_tensor;
             !(is_annotated && is_unprintable && in.at_any_of(",>"))) {  // libonnx prints nothing for such values.
    const ItemKind kind = next_kind();
    if (declared == kind.list) in.fail_expecting("a list in square brackets");
    parse_item(in, out, kind.single, kind.single, parse_graph);
    declared = kind.single;
  }
  if (declared != undefined) out.integer(20, static_cast<int>(declared));
}

}  // namespace onnxlint
