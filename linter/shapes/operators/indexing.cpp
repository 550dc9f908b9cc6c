// Operators that read or write elements by index, or select them by value.

#include <cmath>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// Checks the indices that are known. Each run of `sizes.size()` of them addresses the axes from `first_axis` on.
void check_indices(Call& call, Dims sizes, std::size_t first_axis) {
  constexpr std::string_view need = "needs {0} entries in {2}, which has {1}";
  const Expr count = call.in(1).count();
  const auto check = [&](std::size_t position, const Expr& index) {
    const Expr& size = sizes[position % sizes.size()];
    // No index is out of range in an empty list.
    const auto entries = [&](const Expr& needed) { return is_at_most(1, count) ? needed : needed * min(count, 1); };
    if (call.fits(entries(index + 1), size, need) && call.fits(entries(0 - index), size, need)) return;
    throw call
        .fault(FaultKind::index, "{} has the index {} for axis {} of {}, whose shape is {}", call.node(), index,
               first_axis + (position % sizes.size()), call.name(0), shape_text(*call.shape(0)))
        .help("keep indices between {} and {}", 0 - size, size - 1)
        .tolerated((!index.number() || !size.number()) && !call.is_at_given_sizes());
  };
  if (sizes.empty()) return;
  if (const std::optional<Dims> values = call.values(1)) {
    for (std::size_t i = 0; i < values->size(); ++i) check(i, (*values)[i]);
  } else if (const Extremes* extremes = sizes.size() == 1 ? call.in(1).extremes : nullptr) {
    check(0, extremes->most);
    check(0, extremes->least);
  } else if (const auto numbers = product(sizes).number() ? call.integers(1) : std::nullopt) {
    for (std::size_t i = 0; i < numbers->size(); ++i) {
      const std::int64_t index = (*numbers)[i];
      const std::int64_t size = sizes[i % sizes.size()].number().value_or(0);
      if (index >= size || index < -size) check(i, index);  // A table may hold millions.
    }
  }
}

void gather_values(Call& call, std::size_t axis) {
  if (!Call::is_small(call.out(0).count()) || call.out(0).count().is(0)) return;
  const std::optional<Dims> values = call.values(0);
  const std::optional<Dims> indices = call.values(1);
  if (!values || values->empty() || !indices) return;
  const std::int64_t size = *(*call.shape(0))[axis].number();
  const std::int64_t inner = *product(call.shape(0)->subspan(axis + 1)).number();
  std::vector<Expr> picked;
  for (std::int64_t row = 0; row < std::ssize(*values); row += size * inner) {
    for (const Expr& index : *indices) {
      for (std::int64_t i = 0; i < inner; ++i) {
        picked.push_back(index.number() ? (*values)[row + ((*index.number() + size) % size * inner) + i] : Expr());
      }
    }
  }
  call.set_values(0, picked);
}

// What GatherElements and ScatterElements ask of their indices.
void check_element_indices(Call& call) {
  const Shape data = call.shape(0);
  if (!data) return;
  const std::size_t axis = call.require_axis(call.integer("axis"), data->size());
  const Dims indices = call.require_rank(1, data->size());
  if (call.in(1).count().is(0)) return;
  for (std::size_t other = 0; other < data->size(); ++other) {
    if (other == axis || call.fits(indices[other], (*data)[other], "has {0} indices on an axis where {2} has {1}"))
      continue;
    throw call
        .fault(FaultKind::shape, "the indices of {}, of shape {}, are larger on axis {} than its data, of shape {}",
               call.node(), shape_text(indices), other, shape_text(*data))
        .help("apart from `axis`, the indices can be no larger than the data");
  }
  check_indices(call, data->subspan(axis, 1), axis);
}

void check_mean(const Call& call) {
  const ElementType element = call.in(0).element;
  if (call.string("reduction") != "mean" || !is_known(element) || is_float(element) || is_integer(element)) return;
  throw call.fault(FaultKind::type, "{} cannot take the mean of {} elements", call.node(), element)
      .help("cast them to an integer or floating-point type");
}

// ONNX Runtime reads a name that it does not know as "none".
void check_reduction(const Call& call) {
  check_choice(call, "reduction", {"none", "add", "mul", "max", "min", "mean"});
  const std::string_view reduction = call.string("reduction");
  const int since = reduction == "mean" ? 29 : 18;
  if (call.version() >= since || (reduction != "max" && reduction != "min" && reduction != "mean")) {
    check_mean(call);
    return;
  }
  call.report(
      call.fault(FaultKind::opset, "{} has `reduction = \"{}\"`, which needs opset {}", call.node(), reduction, since)
          .help("export again at opset {} or later", since)
          .tolerated());
}

// The shape of what the indices address: the result of GatherND, and the updates of ScatterND.
std::optional<std::vector<Expr>> addressed_shape(Call& call, std::int64_t batch_axes) {
  // An index with no coordinates addresses a whole scalar.
  tolerating_if(call.dim(1, -1).is(0), [&] { call.require_rank_at_least(0, 1); });
  call.require_rank_at_least(1, 1);
  const Shape data = call.shape(0);
  const Shape indices = call.shape(1);
  if (!data || !indices) return std::nullopt;
  if (batch_axes >= std::min(std::ssize(*data), std::ssize(*indices))) {
    throw call
        .fault(FaultKind::attribute, "`batch_dims` of {} is {}, but its inputs have shapes {} and {}", call.node(),
               batch_axes, shape_text(*data), shape_text(*indices))
        .help("keep it below the rank of both")
        .tolerated(batch_axes == std::ssize(*indices) || batch_axes == std::ssize(*data));
  }
  const std::optional<std::int64_t> depth = indices->back().number();
  if (!depth) return std::nullopt;
  if (*depth > std::ssize(*data) - batch_axes) {
    throw call
        .fault(FaultKind::shape, "each index of {} has {} coordinates, but {} has shape {}", call.node(), *depth,
               call.name(0), shape_text(*data))
        .help("make the last axis of {} no longer than {}", call.name(1), std::ssize(*data) - batch_axes);
  }
  check_indices(call, data->subspan(batch_axes, *depth), batch_axes);
  return concatenated({indices->first(indices->size() - 1), data->subspan(batch_axes + *depth)});
}

}  // namespace

void shapes::gather(Call& call) {
  const Shape data = call.shape(0);
  if (!data) return;
  const std::size_t axis = call.require_axis(call.integer("axis"), data->size());
  check_indices(call, data->subspan(axis, 1), axis);
  const Shape indices = call.shape(1);
  if (!indices) return;
  call.set_shape(0, concatenated({data->first(axis), *indices, data->subspan(axis + 1)}));
  gather_values(call, axis);
}

void shapes::gather_elements(Call& call) {
  check_element_indices(call);
  call.copy_shape(0, 1);
}

void shapes::scatter_elements(Call& call) {
  check_reduction(call);
  check_element_indices(call);
  if (call.shape(1)) call.require_shape(2, to_vector(*call.shape(1)), "[the same as the indices]");
  call.copy_shape(0, 0);
}

void shapes::gather_nd(Call& call) {
  if (const auto dims = addressed_shape(call, call.require_at_least("batch_dims", 0))) call.set_shape(0, *dims);
}

void shapes::scatter_nd(Call& call) {
  check_reduction(call);
  if (const auto dims = addressed_shape(call, 0)) call.require_shape(2, *dims, "[what the indices address]");
  call.copy_shape(0, 0);
}

void shapes::one_hot(Call& call) {
  call.require_scalar(1);
  call.require_shape(2, {2}, "[off value, on value]");
  Expr depth = call.scalar(1);
  if (const auto real = call.reals(1); real && real->size() == 1 && std::abs(real->front()) < 1e15) {
    depth = static_cast<std::int64_t>(real->front());
  }
  if (is_at_most(depth, 0)) {
    throw call.fault(FaultKind::index, "the depth of {} is {}, but must be positive", call.node(), depth)
        .help("pass the number of classes");
  }
  if (const Shape dims = call.shape(0)) {
    call.set_shape(0, with_axis(*dims, call.require_axis(call.integer("axis"), dims->size() + 1), depth));
  }
}

void shapes::top_k(Call& call) {
  call.require_shape(1, {1}, "[one count]");
  const Expr k = call.version() < 10 ? call.require_at_least("k", 1) : call.scalar(1);
  if (k.is(0)) {
    throw call.fault(FaultKind::index, "{} is asked for no elements, but `k` must be at least 1", call.node())
        .help("pass the number of elements to keep")
        .tolerated()
        .settled();
  }
  if (!call.shape(0)) return;
  std::vector<Expr> dims = to_vector(*call.shape(0));
  Expr& size = dims[call.require_axis(call.integer("axis"), dims.size())];
  if (is_at_most(k, -1) || !call.fits(k, size, "takes the top {0} of {1} elements")) {
    throw call.fault(FaultKind::index, "{} is asked for the top {} of {} elements", call.node(), k, size)
        .help("keep `k` between 1 and the size of the axis");
  }
  size = k;
  call.set_shape(0, dims);
  call.set_shape(1, dims);
}

void shapes::non_zero(Call& call) {
  const std::size_t rank = call.in(0).rank().value_or(0);
  call.set_shape(0, {rank == 0 ? Expr() : Expr(static_cast<std::int64_t>(rank)), call.counted_size()});
}

void shapes::compress(Call& call) {
  if (!call.given("axis")) {
    call.set_shape(0, {call.counted_size()});
  } else if (call.shape(0)) {
    std::vector<Expr> dims = to_vector(*call.shape(0));
    dims[call.require_axis(call.integer("axis"), dims.size())] = call.counted_size();
    call.set_shape(0, dims);
  }
}

void shapes::unique(Call& call) {
  compress(call);
  const Expr inverse = call.given("axis") ? call.dim(0, call.integer("axis")) : call.in(0).count();
  call.set_shape(1, unknown_dims(1));
  call.set_shape(2, {inverse});
  call.set_shape(3, unknown_dims(1));
}

void shapes::trilu(Call& call) {
  call.require_rank_at_least(0, 2);
  call.require_scalar(1);
  call.copy_shape(0, 0);
}

void shapes::reverse_sequence(Call& call) {
  const std::int64_t batch_axis = call.integer("batch_axis");
  const std::int64_t time_axis = call.integer("time_axis");
  if (std::min(batch_axis, time_axis) != 0 || std::max(batch_axis, time_axis) != 1) {
    throw call
        .fault(FaultKind::attribute, "{} has `batch_axis = {}` and `time_axis = {}`", call.node(), batch_axis,
               time_axis)
        .help("make one of them 0 and the other 1")
        .tolerated(batch_axis != time_axis && std::max(batch_axis, time_axis) <= 1);
  }
  call.require_rank_at_least(0, 2);
  call.require_shape(1, {call.dim(0, batch_axis)}, "[batch]");
  const Expr steps = call.dim(0, time_axis);
  if (const auto length = first_outside(call, 1, steps + 1)) {
    throw call
        .fault(FaultKind::index, "{} is given the sequence length {}, but its input has {} steps", call.node(), *length,
               steps)
        .help("keep each length between 0 and the size of the time axis");
  }
  call.copy_shape(0, 0);
}

}  // namespace onnxlint
