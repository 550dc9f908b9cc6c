#include "linter/axes/step.h"

#include <algorithm>

#include "linter/ops/traits.h"

namespace onnxlint::axes {

using Kind = Placement::Kind;
using Pattern = Placement::Pattern;

void Step::ignore(std::size_t input) {
  if (input < most_inputs_told_apart) {
    spoken_of_ |= std::uint64_t{1} << input;
  } else if (!in(input).is(Kind::absent)) {
    ++spoken_of_beyond_;
  }
}

void Step::align(std::size_t input, Fit fit) {
  const int offset = result_rank() - rank(input);
  if (offset < 0) return give_up();
  route(input, [&](int axis) { return axis + offset; }, fit);
}

bool Step::keeps_numbers() const {
  const ElementType element = result_facts().element;
  return has_trait(node(), Trait::rearranges | Trait::selects) ||
         (has_trait(node(), Trait::casts) && (element == ElementType::int64 || element == ElementType::int32));
}

void Step::keep(std::size_t input, int axis) {
  Placement part = in(input);
  if (!part.is(Kind::along)) return;
  ignore(input);
  const Expr length = part.axis < rank(input) ? dims(input)[part.axis] : Expr();
  const bool is_same_axis = result_.is(Kind::along) && result_.axis == axis;
  if (is_same_axis && samples_.counts().size() == 1 && length.is_known() && length_.is_known() && !length.is(length_) &&
      length.is_explicit() && length_.is_explicit())
    return give_up();
  length_ = length;
  part.axis = static_cast<std::uint8_t>(axis);
  if (part.pattern == Pattern::position && !keeps_numbers()) part.pattern = Pattern::numbered;
  add(part);
}

void Step::meet(std::size_t input, Meeting how) {
  ignore(input);
  if (!in(input).holds_samples()) return give_up();
  add({.kind = Kind::mixed, .meeting = how, .origin = &node()});
}

void Step::take_sizes(std::size_t input) {
  if (!in(input).is(Kind::sized)) return;
  ignore(input);
  has_sizes_ = true;
}

void Step::add(Placement part, const Expr& laps) {
  const std::optional<std::uint8_t> index = samples_.index_of_laps(laps);
  if (!index) return give_up();
  part.laps = *index;
  add(part);
}

void Step::add(Placement part) {
  if (part.is(Kind::along) && result_.is(Kind::along)) return merge_along(part);
  if (part.kind > result_.kind) result_ = part;
}

void Step::merge_along(const Placement& part) {
  const auto collide = [&](Meeting how) {
    if (!part.holds_samples() || !result_.holds_samples()) return give_up();
    add({.kind = Kind::mixed, .meeting = how, .origin = &node()});
  };
  if (part.axis != result_.axis)
    return collide((part.sources & result_.sources) != 0 ? Meeting::paired : Meeting::compared);
  if (result_.pattern == Pattern::filled) result_.laps = part.laps;
  if (part.pattern != Pattern::filled && part.laps != result_.laps) {
    const bool is_certain = part.laps == 0 || result_.laps == 0;
    return is_certain ? collide(Meeting::misaligned) : give_up();
  }
  result_.pattern = std::max(result_.pattern, part.pattern);
  if (result_.pattern == Pattern::position) result_.pattern = Pattern::numbered;
  result_.sources |= part.sources;
  if (!result_.origin) result_.origin = part.origin;
}

bool Step::has_stray_sizes() const {
  for (std::size_t output = 0; output < node().outputs.size(); ++output) {
    if (node().outputs[output] && !result_facts(output).rank()) return true;
    const Dims sizes = result_dims(output);
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      if (axis != rest_axis_ && samples_.is_in(sizes[axis]) != (result_.is(Kind::along) && axis == result_.axis))
        return true;
    }
  }
  return false;
}

void Step::finish() {
  std::size_t beyond = 0;
  for (std::size_t input = 0; input < node().inputs.size(); ++input) {
    if (in(input).is(Kind::absent)) continue;
    if (input >= most_inputs_told_apart) {
      ++beyond;
    } else if ((spoken_of_ >> input & 1U) == 0) {
      give_up();
    }
  }
  if (beyond > spoken_of_beyond_ || (result_.is(Kind::along) && taken_[result_.axis % taken_.size()])) give_up();
  if (has_sizes_ && result_.kind <= Kind::along && has_stray_sizes()) give_up();
}

Placement Step::result(std::size_t output) const {
  Placement placement = result_;
  if (!placement.is(Kind::along) || output >= output_axes_.size() || !output_axes_[output]) return placement;
  if (*output_axes_[output] == summed) return {.kind = Kind::unknown, .origin = &node()};
  placement.axis = static_cast<std::uint8_t>(*output_axes_[output]);
  return placement;
}

}  // namespace onnxlint::axes
