#include "linter/targets/type_mask.h"

#include <algorithm>
#include <array>
#include <bit>

#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"

namespace onnxlint::targets {
namespace {

constexpr unsigned first_container = 56;  // Element types have the bits below.

// By bit; empty for the bits that mean nothing.
const std::array<std::string, 64>& names_by_bit() {
  static const std::array<std::string, 64> names = [] {
    std::array<std::string, 64> all;
    for (unsigned bit = 0; bit < first_container; ++bit) {
      if (const auto type = static_cast<ElementType>(bit); is_known(type)) all.at(bit) = in_words(type);
    }
    for (const auto& [kind, name] : {std::pair{TypeKind::sparse_tensor, "sparse_tensor"},
                                     {TypeKind::sequence, "seq"},
                                     {TypeKind::map, "map"},
                                     {TypeKind::optional, "optional"}}) {
      all.at(first_container + static_cast<unsigned>(kind)) = name;
    }
    return all;
  }();
  return names;
}

TypeMask parse_type(std::string_view word, const TypeSets& sets) {
  if (word == "*") return any_type;
  if (const auto set = sets.find(word); set != sets.end()) return set->second;
  const auto& names = names_by_bit();
  if (const auto* found = std::ranges::find(names, word); found != names.end()) {
    return TypeMask{1} << static_cast<unsigned>(found - names.begin());
  }
  std::vector<std::string_view> known;
  std::ranges::copy_if(names, std::back_inserter(known), [](const std::string& name) { return !name.empty(); });
  for (const auto& [name, types] : sets) known.push_back(name);
  // NumPy's names are nearer to `float16` than to what they mean.
  if (word == "float32") throw UserError("unknown type `float32`; ONNX calls it `float`");
  if (word == "float64") throw UserError("unknown type `float64`; ONNX calls it `double`");
  throw unknown_name("type", word, known);
}

}  // namespace

TypeMask mask_of(TypeKind kind, ElementType element) {
  if (kind == TypeKind::unknown || kind == TypeKind::opaque) return 0;
  if (kind != TypeKind::tensor) return TypeMask{1} << (first_container + static_cast<unsigned>(kind));
  return is_known(element) ? TypeMask{1} << static_cast<unsigned>(element) : 0;
}

std::vector<std::string> type_names(TypeMask types) {
  std::vector<std::string> names;
  for (; types != 0; types &= types - 1) {
    const std::string& name = names_by_bit().at(static_cast<std::size_t>(std::countr_zero(types)));
    if (!name.empty()) names.push_back(name);
  }
  return names;
}

TypeMask parse_types(std::string_view text, const TypeSets& sets) {
  TypeMask types = 0;
  for (const std::string_view word : words_of(text)) types |= parse_type(word, sets);
  if (types == 0) throw UserError("name a type, or `*` for any");
  return types;
}

std::vector<std::string_view> words_of(std::string_view text) { return parts_of(text, " ,\t\n"); }

}  // namespace onnxlint::targets
