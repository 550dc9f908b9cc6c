#include "linter/shapes/operators/layout.h"

namespace onnxlint {

View whole_view(Dims dims) {
  View view{.strides = std::vector<std::int64_t>(dims.size())};
  Expr stride = 1;
  for (std::size_t axis = dims.size(); axis-- > 0;) {
    view.strides[axis] = stride.number().value_or(0);
    stride = stride * dims[axis];
  }
  return view;
}

std::vector<Expr> pick(Dims values, const View& view, Dims dims) {
  std::vector<Expr> picked(product(dims).number().value_or(0));
  for (std::size_t position = 0; position < picked.size(); ++position) {
    std::int64_t source = view.offset;
    auto rest = static_cast<std::int64_t>(position);
    for (std::size_t axis = dims.size(); axis-- > 0;) {
      const std::int64_t size = dims[axis].number().value_or(1);
      source += rest % size * view.strides[axis];
      rest /= size;
    }
    if (static_cast<std::size_t>(source) < values.size()) picked[position] = values[source];
  }
  return picked;
}

std::optional<std::vector<Expr>> broadcast_values(const Call& call, std::size_t input, Dims dims) {
  const Shape own = call.shape(input);
  const std::optional<Dims> values = own && own->size() <= dims.size() ? call.values(input) : std::nullopt;
  if (!values || !Call::is_small(product(dims))) return std::nullopt;
  View view = whole_view(*own);
  for (std::size_t axis = 0; axis < own->size(); ++axis) {
    if ((*own)[axis].is(1)) view.strides[axis] = 0;
  }
  view.strides.insert(view.strides.begin(), dims.size() - own->size(), 0);
  return pick(*values, view, dims);
}

}  // namespace onnxlint
