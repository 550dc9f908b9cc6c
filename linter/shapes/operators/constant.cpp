// Operators that make tensors from attributes and shapes.

#include <array>
#include <cmath>

#include "linter/load/tensor_data.h"
#include "linter/shapes/call.h"
#include "linter/shapes/declarations.h"
#include "linter/shapes/operators/shared_checks.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

template <class T, class Convert>
void constant_from_items(Call& call, const Attribute& attribute, bool is_list, ElementType element,
                         const Convert& convert) {
  std::vector<T> items(attribute.list<T>().begin(), attribute.list<T>().end());
  if (!is_list) items.resize(1);
  call.set_type(0, element);
  call.set_shape(0, is_list ? std::vector<Expr>{std::ssize(items)} : std::vector<Expr>{});
  if (Call::is_small(std::ssize(items))) call.set_values(0, mapped(items, convert));
}

Expr fill_value(const Call& call, const Tensor* fill) {
  if (!fill) return 0;
  if (const auto integers = read_integers(call.model(), *fill, 1); integers && !integers->empty())
    return integers->front();
  const auto reals = read_reals(call.model(), *fill, 1);
  return reals && !reals->empty() ? to_fixed_point(reals->front()) : Expr();
}

Expr range_length(Call& call) {
  const auto start = call.reals(0);
  const auto limit = call.reals(1);
  const auto delta = call.reals(2);
  if (delta && delta->size() == 1 && delta->front() == 0) {
    throw call.fault(FaultKind::index, "{} has a step of 0, and so would never end", call.node())
        .help("use a step other than 0")
        .settled();
  }
  if (!is_float(call.in(0).element) || !start || !limit || !delta) return {};
  if (start->size() != 1 || limit->size() != 1 || delta->size() != 1) return {};
  // In the precision of the type, which can decide the last element.
  double span = limit->front() - start->front();
  if (call.in(0).element == ElementType::float32) span = static_cast<float>(span);
  const double length = std::ceil(span / delta->front());
  return std::abs(length) < 1e15 ? max(static_cast<std::int64_t>(length), 0) : Expr();
}

// Exporters pass vectors of one element, which libonnx refuses only if it can read all three operands from the file.
void check_stored_operands(const Call& call) {
  const auto is_stored = [](const Value* value) {
    return value && (value->is_initializer() || (value->producer && value->producer->is("Constant")));
  };
  if (!std::ranges::all_of(call.node().inputs, is_stored)) return;
  for (std::size_t i = 0; i < call.input_count(); ++i) {
    if (call.in(i).rank() != 1U) continue;
    throw call
        .fault(FaultKind::shape, "{} needs {} to be a scalar, but it has shape {}", call.node(), call.name(i),
               shape_text(*call.shape(i)))
        .help("store a single number, with shape []")
        .tolerated();
  }
}

}  // namespace

void shapes::constant(Call& call) {
  if (call.attributes().empty()) {
    throw call.fault(FaultKind::attribute, "{} has no value", call.node()).help("give it a `value` attribute");
  }
  const auto is_value = [](const Attribute& attribute) {
    return attribute.name.find("value") != std::string_view::npos;
  };
  if (std::ranges::count_if(call.attributes(), is_value) > 1) {
    call.report(call.fault(FaultKind::attribute, "{} has more than one value attribute", call.node())
                    .help("keep the one that is meant; ONNX Runtime takes the first")
                    .tolerated());
  }
  using enum AttributeType;
  const Attribute& value = call.attributes().front();
  if (value.tensor()) {
    call.out(0) = facts_of_tensor(*value.tensor(), call.arena());
  } else if (!value.list<SparseTensor>().empty()) {
    call.out(0) = facts_of_tensor(value.list<SparseTensor>().front(), call.arena());
  } else if (value.type == integer || value.type == integers) {
    constant_from_items<std::int64_t>(call, value, value.type == integers, ElementType::int64,
                                      [](std::int64_t number) { return Expr(number); });
  } else if (value.type == real || value.type == reals) {
    constant_from_items<float>(call, value, value.type == reals, ElementType::float32, to_fixed_point);
  } else if (value.type == string || value.type == strings) {
    constant_from_items<std::string_view>(call, value, value.type == strings, ElementType::string,
                                          [](std::string_view) { return Expr(); });
  }
}

void shapes::constant_of_shape(Call& call) {
  const Tensor* fill = call.given("value") ? call.given("value")->tensor() : nullptr;
  call.set_type(0, fill ? facts_of_tensor(*fill, call.arena()).element : ElementType::float32);
  if (fill && (fill->dims.size() != 1 || fill->dims[0] != 1)) {
    throw call
        .fault(FaultKind::attribute, "`value` of {} is {}, but must have shape [1]", call.node(), type_text(*fill))
        .help("store the fill value as a vector of one element");
  }
  // ONNX Runtime reads a constant of a higher rank as a list.
  if (call.in(0).rank() == 0U || !call.in(0).constant) {
    check_strictly_if(call.in(0).rank() == 0U, call, [&] { call.require_rank(0, 1); });
  }
  const List sizes = call.list({}, 0);
  if (!sizes.values) return;
  if (has_negative(*sizes.values)) {
    throw call.fault(FaultKind::shape, "{} is asked for shape {}, which has a negative size", call.node(),
                     shape_text(*sizes.values));
  }
  call.set_shape(0, to_vector(*sizes.values));
  if (const Expr only = fill_value(call, fill); is_integer(call.out(0).element) && only.is_known())
    call.out(0).extremes = &call.arena().make(Extremes{only, only});
  if (const Expr count = product(*sizes.values); Call::is_small(count)) {
    call.set_values(0, std::vector(*count.number(), fill_value(call, fill)));
  }
}

void shapes::shape(Call& call) {
  const Shape dims = call.shape(0);
  if (!dims) {
    call.set_shape(0, unknown_dims(1));
    return;
  }
  const std::int64_t rank = std::ssize(*dims);
  const auto clamped = [&](std::int64_t axis) {
    return std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const std::int64_t start = clamped(call.integer("start"));
  const std::int64_t length = std::max<std::int64_t>(clamped(call.integer("end", rank)) - start, 0);
  call.set_shape(0, {length});
  call.out(0).values = dims->subspan(start, length);
}

void shapes::size(Call& call) {
  call.set_shape(0, {});
  call.set_values(0, {call.in(0).count()});
}

void shapes::range(Call& call) {
  check_stored_operands(call);
  std::array<Expr, 3> operands;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    call.require_scalar(i);
    if (const auto values = call.values(i); values && values->size() == 1) operands.at(i) = values->front();
  }
  const auto& [start, limit, delta] = operands;
  Expr length = range_length(call);
  if (!length.is_known()) length = max(ceil_div(limit - start, delta), 0);
  call.set_shape(0, {length});
  if (!is_float(call.in(0).element) && delta.number() && length.is_known()) {
    // Beside a length of 0 they mean nothing, and so need no care for it.
    const Expr last = delta.is(1) ? limit - 1 : start + delta * (length - 1);
    call.out(0).extremes =
        &call.arena().make(delta.number() > 0 ? Extremes{start, last, delta.is(1)} : Extremes{last, start});
  }
  if (!Call::is_small(length)) return;
  std::vector<Expr> values(*length.number());
  for (std::int64_t i = 0; i < std::ssize(values); ++i) values[i] = start + delta * i;
  call.set_values(0, values);
}

void shapes::identity(Call& call) {
  call.out(0) = call.in(0);
  call.out(0).is_omitted = false;
}

void shapes::typed_like_input(Call& call) {
  call.set_type(0, call.require_element_type("dtype", call.in(0).element));
  call.copy_shape(0, 0);
  if (call.is("EyeLike")) call.require_rank(0, 2);
}

void shapes::random_of_shape(Call& call) {
  call.set_type(0, call.require_element_type("dtype", ElementType::float32));
  const Dims sizes = *call.list("shape", 0).values;
  if (has_negative(sizes)) {
    throw call
        .fault(FaultKind::attribute, "`shape` of {} is {}, which has a negative size", call.node(), shape_text(sizes))
        .help("for a dynamic shape, use `{}Like`", call.node().op->type);
  }
  call.set_shape(0, to_vector(sizes));
}

void shapes::multinomial(Call& call) {
  call.set_type(0, call.require_element_type("dtype", ElementType::int32));
  // ONNX Runtime's kernel looks at the first two axes only.
  const Dims dims = tolerating_if(call.in(0).rank() > 2U, [&] { return call.require_rank(0, 2); });
  call.set_shape(0, {dims[0], call.require_at_least("sample_size", 1)});
}

}  // namespace onnxlint
