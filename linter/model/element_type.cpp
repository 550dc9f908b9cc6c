#include "linter/model/element_type.h"

#include <array>
#include <span>
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

enum class Family : std::uint8_t { other, floating, integer };

struct Traits {
  std::string_view name;
  int bits;
  Family family;
  int ir_version;
};

using enum Family;
constexpr auto traits_by_number = std::to_array<Traits>({
    {"undefined", 0, other, 1},
    {"float", 32, floating, 1},
    {"uint8", 8, integer, 1},
    {"int8", 8, integer, 1},
    {"uint16", 16, integer, 1},
    {"int16", 16, integer, 1},
    {"int32", 32, integer, 1},
    {"int64", 64, integer, 1},
    {"string", 0, other, 1},
    {"bool", 8, other, 1},
    {"float16", 16, floating, 1},
    {"double", 64, floating, 1},
    {"uint32", 32, integer, 1},
    {"uint64", 64, integer, 1},
    {"complex64", 64, other, 1},
    {"complex128", 128, other, 1},
    {"bfloat16", 16, floating, 4},
    {"float8e4m3fn", 8, floating, 9},
    {"float8e4m3fnuz", 8, floating, 9},
    {"float8e5m2", 8, floating, 9},
    {"float8e5m2fnuz", 8, floating, 9},
    {"uint4", 4, integer, 10},
    {"int4", 4, integer, 10},
    {"float4e2m1", 4, floating, 11},
    {"float8e8m0", 8, floating, 12},
    {"uint2", 2, integer, 13},
    {"int2", 2, integer, 13},
    {"float6e2m3", 6, floating, 14},
    {"float6e3m2", 6, floating, 14},
});

const Traits& traits(ElementType type) { return traits_by_number[is_known(type) ? static_cast<std::size_t>(type) : 0]; }

}  // namespace

bool is_known(ElementType type) {
  return type != ElementType::undefined && static_cast<std::uint32_t>(type) < traits_by_number.size();
}

bool is_float(ElementType type) { return traits(type).family == floating; }
bool is_integer(ElementType type) { return traits(type).family == integer; }
int bits_of(ElementType type) { return traits(type).bits; }
int ir_version_of(ElementType type) { return traits(type).ir_version; }

std::string in_words(ElementType type) {
  if (is_known(type) || type == ElementType::undefined) return std::string(traits(type).name);
  return "type" + std::to_string(static_cast<std::int32_t>(type));
}

std::optional<ElementType> parse_element_type(std::string_view name) {
  for (std::size_t number = 1; number < traits_by_number.size(); ++number) {
    if (traits_by_number[number].name == name) return static_cast<ElementType>(number);
  }
  return std::nullopt;
}

std::vector<std::string_view> element_type_names() {
  return mapped(std::span(traits_by_number).subspan(1), &Traits::name);
}

}  // namespace onnxlint
