// Sequences and optionals.

#include "linter/shapes/call.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

Expr size_of(const Facts& container) { return container.shape ? product(*container.shape) : Expr(); }

Facts common_item(const Facts& container) { return container.item ? *container.item : Facts{}; }

std::optional<std::vector<Facts>> items_of(const Facts& sequence) {
  const std::optional<std::int64_t> length = size_of(sequence).number();
  if (!Call::is_small(size_of(sequence))) return std::nullopt;
  return sequence.items ? std::vector(sequence.items, sequence.items + *length)
                        : std::vector(*length, common_item(sequence));
}

void set_container(Call& call, TypeKind kind, const Expr& length, Facts item) {
  item.forget_values();
  call.out(0) = {.kind = kind,
                 .is_assumed = item.is_assumed,
                 .shape = call.arena().copy(std::vector{length}),
                 .item = &call.arena().make(item)};
}

void set_items(Call& call, ElementType element, const std::vector<Facts>& items) {
  Facts common = items.empty() ? Facts{} : items.front();
  for (const Facts& item : items) common = join(common, item, call.arena());
  common.kind = TypeKind::tensor;
  common.element = element;
  set_container(call, TypeKind::sequence, std::ssize(items), common);
  if (Call::is_small(std::ssize(items))) call.out(0).items = call.arena().copy(items).data();
}

// The position, counted from the front. `spare` is 1 if it may be just past the end.
std::optional<std::int64_t> read_position(const Call& call, std::size_t input, std::int64_t spare) {
  const Expr length = size_of(call.in(0));
  if (!call.has(input)) return (length + spare - 1).number();
  if (differ(call.in(input).count(), 1)) {
    call.report(call.fault(FaultKind::shape, "{} needs one position, but {} has shape {}", call.node(),
                           call.name(input), shape_text(*call.shape(input)))
                    .help("pass a single number, with shape []")
                    .tolerated());
  }
  const std::optional<std::int64_t> position = call.scalar(input).number();
  const std::optional<std::int64_t> count = length.number();
  if (!position || !count) return std::nullopt;
  if (*position >= -*count && *position < *count + spare) return *position < 0 ? *position + *count : *position;
  Fault fault = call.fault(FaultKind::index, "{} has the position {}, but {} has {}", call.node(), *position,
                           call.name(0), count_of(*count, "item"));
  if (*count + spare == 0) throw std::move(fault).help("fill the sequence first");
  throw std::move(fault).help("use a position from {} to {}", -*count, *count + spare - 1);
}

// The size of each part, if there are few enough to list.
std::optional<std::vector<Expr>> listed_parts(Call& call, const Expr& whole) {
  const List sizes = call.list({}, 1);
  if (!sizes.values) return std::nullopt;
  if (sizes.values->empty()) {
    throw call.fault(FaultKind::shape, "{} is given an empty list of sizes", call.node())
        .help("leave `split` out to get parts of size 1")
        .tolerated();
  }
  Expr total = 0;
  for (const Expr& part : *sizes.values) total = total + part;
  if (!has_negative(*sizes.values) && call.unify(total, whole)) return to_vector(*sizes.values);
  throw call
      .fault(FaultKind::shape, "{} cannot split an axis of size {} into parts of sizes {}", call.node(), whole,
             shape_text(*sizes.values))
      .help("give sizes, none negative, that add up to the size of the axis");
}

// Returns the items' total size on `joined_axis`, and narrows the other `dims` to what all of them share.
Expr merge_items(Call& call, const std::vector<Facts>& items, std::optional<std::size_t> joined_axis,
                 std::vector<Expr>& dims) {
  Expr total = 0;
  for (const Facts& item : items) {
    bool fits = !item.rank() || item.rank() == dims.size();
    for (std::size_t axis = 0; item.rank() && fits && axis < dims.size(); ++axis) {
      const std::optional<Expr> size = axis == joined_axis ? dims[axis] : call.unify(dims[axis], (*item.shape)[axis]);
      fits = size.has_value();
      dims[axis] = size.value_or(dims[axis]);
    }
    if (!fits) {
      throw call
          .fault(FaultKind::shape, "{} cannot join the items of {}, which have shapes {} and {}", call.node(),
                 call.name(0), shape_text(dims), shape_text(*item.shape))
          .help("the items must have the same rank, and the same size on every {}axis", joined_axis ? "other " : "")
          .tolerated(item.count().is(0) || product(dims).is(0));
    }
    if (joined_axis) total = item.rank() ? total + (*item.shape)[*joined_axis] : Expr();
  }
  return total;
}

}  // namespace

void shapes::empty(Call& call) { set_items(call, call.require_element_type("dtype", ElementType::float32), {}); }

void shapes::construct(Call& call) {
  std::vector<Facts> items;
  ElementType element = ElementType::undefined;
  for (std::size_t i = 0; i < call.input_count(); ++i) {
    items.push_back(call.in(i));
    if (call.in(i).has_type()) element = call.in(i).element;
  }
  set_items(call, element, items);
}

void shapes::insert(Call& call) {
  const Facts held = common_item(call.in(0));
  if (types_differ(held, call.in(1))) {
    throw call
        .fault(FaultKind::type, "{} inserts {} {} into a sequence of {}", call.node(), type_text(call.in(1)),
               call.name(1), type_text(held))
        .help("cast the tensor, or set the `dtype` of the `SequenceEmpty` that made the sequence");
  }
  const ElementType element = held.has_type() ? held.element : call.in(1).element;
  const std::optional<std::int64_t> position = read_position(call, 2, 1);
  if (std::optional<std::vector<Facts>> items = items_of(call.in(0)); items && position) {
    items->insert(items->begin() + *position, call.in(1));
    set_items(call, element, *items);
    return;
  }
  Facts common = size_of(call.in(0)).is(0) ? call.in(1) : join(held, call.in(1), call.arena());
  common.kind = TypeKind::tensor;
  common.element = element;
  set_container(call, TypeKind::sequence, size_of(call.in(0)) + 1, common);
}

void shapes::erase(Call& call) {
  const Facts held = common_item(call.in(0));
  const std::optional<std::int64_t> position = read_position(call, 1, 0);
  if (std::optional<std::vector<Facts>> items = items_of(call.in(0)); items && position >= 0) {
    items->erase(items->begin() + *position);
    set_items(call, held.element, *items);
  } else {
    set_container(call, TypeKind::sequence, max(size_of(call.in(0)) - 1, 0), held);
  }
}

void shapes::item_at(Call& call) {
  const Facts& sequence = call.in(0);
  const std::optional<std::int64_t> position = read_position(call, 1, 0);
  call.out(0) = sequence.items && position >= 0 ? sequence.items[*position] : common_item(sequence);
}

void shapes::sequence_length(Call& call) {
  call.set_shape(0, {});
  call.set_values(0, {size_of(call.in(0))});
}

void shapes::split_to_sequence(Call& call) {
  const Facts any{.kind = TypeKind::tensor, .element = call.in(0).element};
  set_container(call, TypeKind::sequence, {}, any);
  const std::optional<std::size_t> split_rank = call.has(1) ? call.in(1).rank() : 0;
  if (split_rank > 1U) check_leniently(call, [&] { call.require_rank(1, 1); });
  const Expr chunk = call.has(1) ? call.scalar(1) : 1;
  if (split_rank == 0U && is_at_most(chunk, 0)) {
    throw call.fault(FaultKind::shape, "{} is asked for parts of size {}", call.node(), chunk)
        .help("pass a positive size")
        .settled();
  }
  const Shape dims = call.shape(0);
  if (!dims) return;
  const std::size_t axis = call.require_axis(call.integer("axis"), dims->size());
  const Expr& whole = (*dims)[axis];
  const bool asks_to_drop = call.integer("keepdims") == 0;
  const auto part = [&](const Expr& size) {
    Facts facts = any;
    std::vector<Expr> sizes = to_vector(*dims);
    sizes[axis] = size;
    if (asks_to_drop && !call.has(1)) sizes.erase(sizes.begin() + static_cast<std::ptrdiff_t>(axis));
    facts.shape = call.arena().copy(sizes);
    // With a scalar `split`, the standard ignores `keepdims` and ONNX Runtime does not.
    facts.is_assumed = asks_to_drop && call.has(1) && split_rank != 1U;
    return facts;
  };

  std::optional<std::vector<Expr>> sizes = split_rank == 1U ? listed_parts(call, whole) : std::nullopt;
  const Expr count = split_rank == 0U ? ceil_div(whole, chunk) : Expr();
  if (Call::is_small(count) && !count.is(0)) {
    sizes.emplace(*count.number(), chunk).back() = whole - chunk * (count - 1);
  }
  if (sizes) {
    std::vector<Facts> items;
    std::ranges::transform(*sizes, std::back_inserter(items), part);
    set_items(call, any.element, items);
  } else {
    set_container(call, TypeKind::sequence, count, part((count * chunk).is(whole) ? chunk : Expr()));
  }
}

void shapes::concatenate(Call& call) {
  const Facts held = common_item(call.in(0));
  const Expr length = size_of(call.in(0));
  call.set_type(0, held.element);
  check_range(call, "new_axis", 0, 1, Runtime::tolerates);
  if (length.is(0)) {
    throw call.fault(FaultKind::shape, "{} has nothing to join, since {} is empty", call.node(), call.name(0))
        .help("fill the sequence first");
  }
  const std::optional<std::vector<Facts>> items = items_of(call.in(0));
  const Facts& first = items ? items->front() : held;
  if (!first.rank()) return;
  std::vector<Expr> dims = to_vector(*first.shape);
  const bool stacks = call.integer("new_axis") != 0;
  const std::size_t axis = call.require_axis(call.integer("axis"), dims.size() + (stacks ? 1 : 0));
  if (stacks) {
    if (items) merge_items(call, *items, std::nullopt, dims);
    dims = with_axis(dims, axis, length);
  } else {
    dims[axis] = items ? merge_items(call, *items, axis, dims) : dims[axis] * length;
  }
  call.set_shape(0, dims);
}

// libonnx supplies the type of an empty one.
void shapes::make_optional(Call& call) {
  if (!call.has(0) && !call.given("type")) {
    throw call.fault(FaultKind::type, "{} has neither an input nor a `type`", call.node())
        .help("pass the value, or name the type of the value that is absent");
  }
  set_container(call, TypeKind::optional, call.has(0) ? 1 : 0, call.in(0));
}

void shapes::has_element(Call& call) {
  const Facts& input = call.in(0);
  call.set_shape(0, {});
  if (!call.has(0)) call.set_values(0, {0});
  if (input.kind == TypeKind::optional) call.set_values(0, {size_of(input)});
}

void shapes::get_element(Call& call) {
  const Facts& input = call.in(0);
  call.out(0) = input.kind == TypeKind::optional ? common_item(input) : input;
  if (input.kind == TypeKind::optional && size_of(input).is(0)) {
    throw call.fault(FaultKind::index, "{} reads {}, which is always empty", call.node(), call.name(0))
        .help("guard it with `OptionalHasElement` and `If`");
  }
}

}  // namespace onnxlint
