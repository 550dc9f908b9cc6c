// Operators that rearrange a tensor's axes.

#include <numeric>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/layout.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

void set_reshaped(Call& call, const std::vector<Expr>& dims) {
  call.set_shape(0, dims);
  call.copy_values(0, 0);
}

Fault wrong_count(const Call& call, Dims target, std::string_view detail) {
  return call
      .fault(FaultKind::shape, "{} cannot turn {}, of shape {} ({} elements), into {}{}", call.node(), call.name(0),
             shape_text(*call.shape(0)), call.in(0).count(), shape_text(target), detail)
      .help("if the input's size was changed after export, export again; compute the target from its shape, or use -1");
}

// Resolves each 0, and returns the axis of the -1.
std::optional<std::size_t> read_target(const Call& call, Dims target, std::vector<Expr>& dims) {
  const auto invalid = [&](std::string_view why) {
    return call.fault(FaultKind::shape, "{} has the target shape {}, {}", call.node(), shape_text(target), why)
        .help("use sizes, 0 to keep the input's size on that axis, and at most one -1");
  };
  const bool keeps_zero = call.integer("allowzero") == 1;
  std::optional<std::size_t> free_axis;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (target[axis].is(-1)) {
      if (free_axis) throw invalid("with more than one -1");
      free_axis = axis;
    } else if (is_at_most(target[axis], -2)) {
      throw invalid("with a size below -1");
    } else if (target[axis].is(0) && !keeps_zero) {
      if (axis >= call.in(0).rank().value_or(dims.size())) throw invalid("whose 0 copies an axis that the input lacks");
      dims[axis] = call.dim(0, static_cast<std::int64_t>(axis));
    } else if (!is_at_most(0, target[axis])) {
      dims[axis] = {};  // It might be the -1.
    }
  }
  return free_axis;
}

Expr divide_axis(Call& call, std::int64_t axis, const Expr& divisor, std::string_view what) {
  const Expr size = call.dim(0, axis);
  if (call.divides(divisor, size)) return floor_div(size, divisor);
  throw call
      .fault(FaultKind::shape, "{} needs axis {} of {} to be a multiple of {} ({}), but its shape is {}", call.node(),
             axis, call.name(0), divisor, what, shape_text(*call.shape(0)))
      .help("pad the input, or choose another `blocksize`");
}

}  // namespace

void shapes::reshape(Call& call) {
  check_range(call, "allowzero", 0, 1, Runtime::tolerates);
  settling_if(call.in(1).constant != nullptr, [&] { call.require_rank(1, 1); });
  const List target = call.list("shape", 1);
  if (!target.is_given || !target.values) return;
  std::vector<Expr> dims = to_vector(*target.values);
  std::optional<std::size_t> free_axis = read_target(call, *target.values, dims);
  // A lone unknown size is as good as -1.
  const auto is_unknown = [](const Expr& dim) { return !dim.is_known(); };
  if (!free_axis && std::ranges::count_if(dims, is_unknown) == 1)
    free_axis = std::ranges::find_if(dims, is_unknown) - dims.begin();

  const Expr count = call.in(0).count();
  if (free_axis) {
    dims[*free_axis] = 1;
    const Expr others = product(dims);
    dims[*free_axis] = floor_div(count, others);
    const bool has_remainder =
        dims[*free_axis].number() ? !call.unify(dims[*free_axis] * others, count) : !call.divides(others, count);
    if (has_remainder || (others.is(0) && differ(count, 0))) {
      throw wrong_count(call, *target.values, fmt::format(", since {} does not divide {}", others, count));
    }
    if (others.is(0) && (*target.values)[*free_axis].is(-1)) {
      throw wrong_count(call, *target.values, ", since beside a size of 0 the -1 could be any size").tolerated();
    }
  } else if (!call.unify(count, product(dims))) {
    throw wrong_count(call, dims, fmt::format(" ({} elements)", product(dims)));
  }
  set_reshaped(call, dims);
}

void shapes::flatten(Call& call) {
  const Shape dims = call.shape(0);
  std::int64_t axis = call.integer("axis");
  if (!dims) {
    set_reshaped(call, {axis == 0 ? Expr(1) : Expr(), {}});
    return;
  }
  const std::int64_t rank = std::ssize(*dims);
  const std::int64_t least = call.version() < 11 ? 0 : -rank;
  if (axis < least || axis > rank) {
    throw call.fault(FaultKind::index, "`axis` of {} is {}, which is out of range for rank {}", call.node(), axis, rank)
        .help("use an axis from {} to {}", least, rank)
        .tolerated(axis < 0 && axis >= -rank);
  }
  if (axis < 0) axis += rank;
  set_reshaped(call, {product(dims->first(axis)), product(dims->subspan(axis))});
}

void shapes::squeeze(Call& call) {
  call.require_rank(1, 1);
  const Shape dims = call.shape(0);
  const List axes = call.list("axes", 1);
  if (!dims || !axes.values) return;
  const std::optional<std::vector<std::int64_t>> numbers = axes.numbers();
  if (!numbers) {
    if (axes.values->size() == 1 && !dims->empty()) call.set_shape(0, unknown_dims(dims->size() - 1));
    return;
  }
  const std::vector<std::size_t> named = call.require_axes(*numbers, dims->size(), true);
  std::vector<Expr> kept;
  for (std::size_t axis = 0; axis < dims->size(); ++axis) {
    const Expr& size = (*dims)[axis];
    if (std::ranges::find(named, axis) != named.end()) {
      if (call.unify(size, 1)) continue;
      throw call
          .fault(FaultKind::shape, "{} cannot remove axis {} of {}, whose shape is {}", call.node(), axis, call.name(0),
                 shape_text(*dims))
          .help("only an axis of size 1 can be squeezed");
    }
    if (named.empty() && size.is(1)) continue;
    if (named.empty() && !differ(size, 1)) return;  // The rank depends on the size.
    kept.push_back(size);
  }
  set_reshaped(call, kept);
}

void shapes::unsqueeze(Call& call) {
  if (call.in(1).rank() > 1U) call.require_rank(1, 1);
  const Shape dims = call.shape(0);
  const List axes = call.list("axes", 1);
  if (!dims || !axes.values) return;
  std::vector<Expr> result(dims->size() + axes.values->size());
  if (const auto numbers = Call::is_small(std::ssize(result)) ? axes.numbers() : std::nullopt) {
    for (const std::size_t axis : call.require_axes(*numbers, result.size())) result[axis] = 1;
    auto next = dims->begin();
    for (Expr& size : result) {
      if (!size.is_known()) size = *next++;
    }
  }
  set_reshaped(call, result);
}

void shapes::transpose(Call& call) {
  const Shape known = call.shape(0);
  std::span<const std::int64_t> perm = call.items<std::int64_t>("perm");
  if (!known && !call.given("perm")) return;
  const std::size_t rank = known ? known->size() : perm.size();
  std::vector<std::int64_t> axes(rank);
  std::iota(axes.rbegin(), axes.rend(), 0);
  if (!call.given("perm")) perm = axes;
  if (!Call::is_small(std::ssize(perm))) return;
  if (!std::ranges::is_permutation(perm, axes)) {
    throw call
        .fault(FaultKind::attribute, "`perm` of {} is {}, which does not order the {} of its input", call.node(),
               list_text(perm), count_of(rank, "axis", "axes"))
        .help("list each axis from 0 to {} once", std::ssize(axes) - 1);
  }
  std::vector<Expr> dims(rank);
  for (std::size_t axis = 0; axis < rank; ++axis) dims[axis] = call.dim(0, perm[axis]);
  call.set_shape(0, dims);
  if (const std::optional<Dims> values = known ? call.values(0) : std::nullopt) {
    const View whole = whole_view(*known);
    View view;
    for (const std::int64_t axis : perm) view.strides.push_back(whole.strides[axis]);
    call.set_values(0, pick(*values, view, dims));
  }
}

void shapes::expand(Call& call) {
  // ONNX Runtime reads a constant of any rank as a list, except in old opsets.
  if (call.in(1).rank().value_or(1) != 1 && (!call.in(1).constant || call.version() < 13)) call.require_rank(1, 1);
  const List target = call.list({}, 1);
  if (!target.values) return;
  if (has_negative(*target.values)) {
    throw call
        .fault(FaultKind::shape, "{} is asked for shape {}, which has a negative size", call.node(),
               shape_text(*target.values))
        .help("write 1 to keep a size; unlike `Reshape`, this operator does not take -1");
  }
  if (!call.shape(0)) return;
  const std::optional<std::vector<Expr>> dims = call.broadcast(*call.shape(0), *target.values);
  if (!dims) {
    throw call
        .fault(FaultKind::shape, "{} cannot expand {}, of shape {}, to {}", call.node(), call.name(0),
               shape_text(*call.shape(0)), shape_text(*target.values))
        .help("only an axis of size 1 can be expanded; to repeat a longer one, use `Tile`");
  }
  call.set_shape(0, *dims);
  if (const auto values = broadcast_values(call, 0, *dims)) call.set_values(0, *values);
}

void shapes::tile(Call& call) {
  if (call.version() < 6) return;
  const Shape dims = call.shape(0);
  call.require_shape(1, {dims ? Expr(std::ssize(*dims)) : Expr()}, "[rank of the input]");
  const List repeats = call.list({}, 1);
  if (repeats.values && has_negative(*repeats.values)) {
    throw call.fault(FaultKind::shape, "{} is asked to repeat {} times", call.node(), shape_text(*repeats.values))
        .help("write 1 for an axis that is not to be repeated");
  }
  if (!dims && !repeats.values) return;
  std::vector<Expr> result = repeats.values ? to_vector(*repeats.values) : unknown_dims(dims->size());
  for (std::int64_t axis = 0; axis < std::ssize(result); ++axis) result[axis] = result[axis] * call.dim(0, axis);
  call.set_shape(0, result);
  if (!call.in(0).count().is(1)) return;
  if (const auto values = broadcast_values(call, 0, result)) call.set_values(0, *values);
}

void shapes::move_blocks(Call& call) {
  const Expr block = call.require_at_least("blocksize", 1);
  if (!(block * block).is_known()) {
    throw call.fault(FaultKind::attribute, "`blocksize` of {} is {}, whose square overflows", call.node(), block)
        .help("give the side of a block, such as 2");
  }
  const Dims dims = call.require_rank(0, 4);
  call.require_one_of("mode", {"DCR", "CRD"});
  if (call.is("SpaceToDepth")) {
    call.set_shape(0, {dims[0], dims[1] * block * block, divide_axis(call, 2, block, "`blocksize`"),
                       divide_axis(call, 3, block, "`blocksize`")});
    return;
  }
  call.set_shape(
      0, {dims[0], divide_axis(call, 1, block * block, "`blocksize` squared"), dims[2] * block, dims[3] * block});
}

}  // namespace onnxlint
