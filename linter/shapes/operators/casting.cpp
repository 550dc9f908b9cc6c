// Operators that only change a type.

#include <utility>

#include "linter/shapes/call.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

Expr converted(Expr value, ElementType from, ElementType to) {
  if (to == ElementType::boolean) {
    if (value.is(0)) return 0;
    return differ(value, 0, Sizes::may_be_zero) ? Expr(1) : Expr();
  }
  if (is_float(to) && !is_float(from)) {
    return value.number() ? to_fixed_point(static_cast<double>(*value.number())) : value * fixed_point_one;
  }
  if (is_float(from) && !is_float(to)) {
    if (is_at_most(0, value)) {
      value = floor_div(value, fixed_point_one);
    } else {
      const Expr whole = ceil_div(value, fixed_point_one);
      value = is_at_most(value, 0) || (whole * fixed_point_one).is(value) ? whole : Expr();
    }
  }
  const bool wraps = to == ElementType::int32 && !std::in_range<std::int32_t>(value.number().value_or(0));
  return wraps ? Expr() : value;
}

void cast_to(Call& call, ElementType to) {
  const ElementType from = call.in(0).element;
  call.set_type(0, to);
  call.copy_shape(0, 0);
  const bool is_lossless = from == to ||
                           (to == ElementType::int64 && is_integer(from) && from != ElementType::uint64) ||
                           (to == ElementType::float32 && from == ElementType::float16);
  if (is_lossless) {
    call.copy_values(0, 0);
  } else if (const auto values = has_followed_values(to) ? call.values(0) : std::nullopt) {
    call.set_values(0, mapped(*values, [&](const Expr& value) { return converted(value, from, to); }));
  }
}

}  // namespace

void shapes::cast(Call& call) {
  if (call.version() >= 24) call.require_one_of("round_mode", {"up", "down", "nearest"});
  cast_to(call, call.version() < 6 ? ElementType::undefined : call.require_element_type("to", ElementType::undefined));
}

void shapes::cast_like(Call& call) { cast_to(call, call.in(1).element); }

void shapes::bit_cast(Call& call) {
  const ElementType from = call.in(0).element;
  const ElementType to = call.require_element_type("to", ElementType::undefined);
  if (bits_of(from) != 0 && bits_of(to) != 0 && bits_of(from) != bits_of(to)) {
    throw call
        .fault(FaultKind::type, "{} cannot read {} ({} bits) as {} ({} bits)", call.node(), from, bits_of(from), to,
               bits_of(to))
        .help("choose a type of the same width, or convert the values with `Cast`");
  }
  call.set_type(0, to);
  call.copy_shape(0, 0);
}

}  // namespace onnxlint
