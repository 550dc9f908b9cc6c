// The checks that many operators share, worded once.

#include "linter/shapes/call.h"
#include "linter/text/mapped.h"

namespace onnxlint {

std::string Call::role(std::size_t input) const {
  const Parameter* parameter = schema_ ? schema_->inputs.at(input) : nullptr;
  if (!parameter || input == 0 || !node_.input(input) || parameter->name == node_.input(input)->name)
    return name(input);
  return fmt::format("{} (its {})", name(input), quote(parameter->name));
}

Dims Call::require_rank(std::size_t input, std::size_t rank) {
  const Shape dims = shape(input);
  if (!dims) return arena().array<Expr>(rank);
  if (dims->size() == rank) return *dims;
  throw fault(FaultKind::shape, "{} needs {} to have rank {}, but it has shape {}", node_, role(input), rank,
              shape_text(*dims))
      .help("reshape {} to {}", name(input), count_of(rank, "axis", "axes"));
}

void Call::require_rank_at_least(std::size_t input, std::size_t rank) {
  const Shape dims = shape(input);
  if (!dims || dims->size() >= rank) return;
  throw fault(FaultKind::shape, "{} needs {} to have rank {} or more, but it has shape {}", node_, role(input), rank,
              shape_text(*dims))
      .help("add the missing axes to {}, as with `Unsqueeze`", name(input));
}

Expr Call::require_dim(std::size_t input, std::int64_t axis, const Expr& size, std::string_view why) {
  checked_input_ = input;
  const std::optional<Expr> common = unify(size, dim(input, axis));
  checked_input_.reset();
  if (common) return *common;
  throw fault(FaultKind::shape, "{} needs axis {} of {} to have size {} ({}), but its shape is {}", node_, axis,
              role(input), size, why, shape_text(*shape(input)));
}

void Call::require_shape(std::size_t input, const std::vector<Expr>& dims, std::string_view why) {
  const Shape actual = shape(input);
  if (!actual) return;
  checked_input_ = input;
  const bool can_fit =
      std::ranges::equal(dims, *actual, [&](const Expr& a, const Expr& b) { return unify(a, b).has_value(); });
  checked_input_.reset();
  if (can_fit) return;
  throw fault(FaultKind::shape, "{} needs {} to have shape {}, that is {}, but it has {}", node_, role(input), why,
              shape_text(dims), shape_text(*actual));
}

void Call::require_broadcast_to(std::size_t input, Dims dims, std::string_view why) {
  const Shape actual = shape(input);
  const auto fits = [&](const Expr& target, const Expr& size) {
    return size.number() && !size.is(1) ? unify(target, size).has_value() : broadcast(target, size).has_value();
  };
  if (!actual || (actual->size() <= dims.size() && std::ranges::equal(dims.last(actual->size()), *actual, fits)))
    return;
  throw fault(FaultKind::shape, "{} cannot broadcast {}, of shape {}, to {} ({})", node_, role(input),
              shape_text(*actual), shape_text(dims), why);
}

void Call::require_scalar(std::size_t input) {
  const Shape dims = shape(input);
  if (!dims || dims->empty() || (dims->size() == 1 && !differ(dims->front(), 1))) return;
  throw fault(FaultKind::shape, "{} needs {} to be a scalar, but it has shape {}", node_, role(input),
              shape_text(*dims))
      .help("pass a single number, with shape []");
}

std::size_t Call::require_axis(std::int64_t axis, std::size_t rank, std::string_view what) const {
  const auto axes = static_cast<std::int64_t>(rank);
  if (axis >= -axes && axis < axes) return axis < 0 ? axis + axes : axis;
  Fault found = fault(FaultKind::index, "{} of {} is {}, which is out of range for rank {}", what, node_, axis, rank);
  if (rank == 0) throw std::move(found).help("a scalar has no axes: make it a vector first");
  throw std::move(found).help("use an axis from {} to {}", -axes, axes - 1);
}

std::vector<std::size_t> Call::require_axes(std::span<const std::int64_t> axes, std::size_t rank,
                                            bool may_repeat) const {
  std::vector<std::size_t> resolved;
  for (const std::int64_t axis : axes) {
    const std::size_t index = require_axis(axis, rank, "an axis");
    if (std::ranges::find(resolved, index) == resolved.end()) {
      resolved.push_back(index);
    } else if (!may_repeat) {
      throw fault(FaultKind::index, "{} names axis {} twice in {}", node_, index, list_text(axes))
          .help("name each axis once");
    }
  }
  return resolved;
}

std::string_view Call::require_one_of(std::string_view attribute_name,
                                      std::initializer_list<std::string_view> allowed) const {
  const std::string_view value = string(attribute_name, *allowed.begin());
  if (std::ranges::find(allowed, value) != allowed.end()) return value;
  Fault found = fault(FaultKind::attribute, "attribute {} of {} is {}, but must be {}", quote(attribute_name), node_,
                      quote(value), listed(mapped(allowed, quote), "or", 12));
  const auto nearest = nearest_name(value, {allowed.begin(), allowed.size()});
  if (nearest) throw std::move(found).help("did you mean {}?", quote(*nearest));
  throw std::move(found).help("set it to one of those values");
}

std::int64_t Call::require_at_least(std::string_view attribute_name, std::int64_t least, std::int64_t fallback) const {
  const std::int64_t value = integer(attribute_name, fallback);
  if (value >= least) return value;
  throw fault(FaultKind::attribute, "attribute {} of {} is {}, but must be at least {}", quote(attribute_name), node_,
              value, least)
      .help("set it to {} or more", least);
}

ElementType Call::require_element_type(std::string_view attribute_name, ElementType fallback) const {
  if (!given(attribute_name)) return fallback;
  const std::int64_t number = integer(attribute_name);
  const auto element = static_cast<ElementType>(number);
  if (is_known(element)) return element;
  throw fault(FaultKind::attribute, "attribute {} of {} is {}, which is no element type", quote(attribute_name), node_,
              number)
      .help("use a value of `onnx.TensorProto.DataType`, such as 1 for float");
}

}  // namespace onnxlint
