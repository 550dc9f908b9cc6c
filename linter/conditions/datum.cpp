#include "linter/conditions/datum.h"

#include <cmath>

#include "linter/model/wording.h"
#include "linter/shapes/symbolic/expr.h"

namespace onnxlint::conditions {

Datum datum_of(const Expr& size) {
  if (const std::optional<std::int64_t> number = size.number()) return datum_of(*number);
  return size.is_explicit() ? Datum{.kind = Datum::Kind::dynamic, .text = in_words(size)} : Datum{};
}

std::string in_words(const Datum& datum) {
  if (datum.is_missing()) return "?";
  if (datum.node) return in_words(*datum.node);
  if (datum.value) return in_words(*datum.value);
  if (datum.is(Datum::Kind::list)) return abridged_list(datum.items, 16);
  if (!datum.is(Datum::Kind::number)) return datum.text;
  if (datum.is_single) return fmt::to_string(static_cast<float>(datum.number));
  const bool is_integer = std::floor(datum.number) == datum.number && std::abs(datum.number) < 0x1p63L;
  return is_integer ? std::to_string(static_cast<std::int64_t>(datum.number))
                    : fmt::to_string(static_cast<double>(datum.number));
}

}  // namespace onnxlint::conditions
