#include "linter/ranges/range.h"

#include <tuple>

namespace onnxlint {

ValueRange ValueRange::number(double number) {
  ValueRange range = within(Reals::point(number));
  if (std::isfinite(number)) range.reach = {.span = range.bounds, .is_even = true};
  range.typical.size = std::abs(number) < 1e30 ? static_cast<float>(std::abs(number)) : 0;
  range.nature.is_whole = number == std::floor(number);
  range.is_constant = true;
  return range;
}

Reached joint_causes(const Reached& a, const Reached& b) {
  // A mask is known by its fill, and all else by what varies in it.
  const auto weight = [](const Reached& reach) {
    return std::tuple(reach && reach.origin, reach.is_mask, reach.sources != 0, reach.span.magnitude());
  };
  const auto varies = [](const Reached& reach) { return reach && reach.sources != 0; };
  const Grounds grounds = varies(a) && varies(b) ? std::min(a.grounds, b.grounds) : (varies(a) ? a : b).grounds;
  return {.origin = (weight(a) >= weight(b) ? a : b).origin,
          .sources = a.sources | b.sources,
          .grounds = grounds,
          .is_even = a.is_even && b.is_even,
          .is_mask = a.is_mask || b.is_mask};
}

Blank joint_causes(const Blank& a, const Blank& b) {
  return {.input = a.input && (!a.is_ordinary || b.is_ordinary) ? a.input : (b.input ? b.input : a.input),
          .is_ordinary = a.is_ordinary && b.is_ordinary};
}

ValueRange either_of(const ValueRange& a, const ValueRange& b) {
  ValueRange result{.bounds = hull(a.bounds, b.bounds),
                    .reach = joint_causes(a.reach, b.reach),
                    .blank = joint_causes(a.blank, b.blank),
                    .is_constant = a.is_constant && b.is_constant};
  result.reach.span = hull(a.reach.span, b.reach.span);
  result.reach.is_even = result.reach.is_even && a.reach.span == b.reach.span;
  result.blank.span = hull(a.blank.span, b.blank.span);
  if (a.typical.size > 0 && b.typical.size > 0 && !a.is_constant && !b.is_constant) {
    result.typical = a.typical.size < b.typical.size ? a.typical : b.typical;
  }
  result.nature = {.is_whole = a.nature.is_whole && b.nature.is_whole,
                   .is_fraction = a.nature.is_fraction && b.nature.is_fraction,
                   .is_probability = a.nature.is_probability && b.nature.is_probability,
                   .is_position = a.nature.is_position && b.nature.is_position,
                   .grows = a.nature.grows || b.nature.grows,
                   .is_signed = a.nature.is_signed && b.nature.is_signed,
                   .is_derived = a.nature.is_derived && b.nature.is_derived};
  return result;
}

}  // namespace onnxlint
