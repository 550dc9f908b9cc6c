// Normalization layers.

#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

void require_per_channel(Call& call, std::size_t input, const Expr& channels) {
  if (call.in(input).rank() == 1U && call.dim(input, 0).is(channels)) return;
  try {
    call.require_shape(input, {channels}, "[channels]");
  } catch (Fault& fault) {
    throw std::move(fault).help("give it one value for each channel of {}, which are on axis 1", call.name(0));
  }
}

void check_batch_outputs(const Call& call) {
  const std::size_t count = call.output_count();
  const bool is_training = static_cast<int>(call.integer("training_mode")) != 0;
  if (call.version() < 14) {
    if (count == 1 || count == 5) return;
    throw call
        .fault(FaultKind::arity, "{} has {}, but before opset 14 the operator has 1, or 5 in training", call.node(),
               count_of(count, "output"))
        .help("keep only the first output for inference");
  }
  if (count == (is_training ? 3 : 1)) return;
  throw call
      .fault(FaultKind::arity, "{} has {}, but must have {} when `training_mode` is {}", call.node(),
             count_of(count, "output"), is_training ? 3 : 1, call.integer("training_mode"))
      .help("for inference, keep only the first output and leave `training_mode` at 0");
}

// The schema gives the result the type of the scale, and libonnx's inference that of the input.
void check_scale_type(Call& call) {
  if (!types_differ(call.in(0), call.in(1))) return;
  call.set_type(0, ElementType::undefined);
  call.report(call.fault(FaultKind::type,
                         "{} normalizes {} with a {} scale, which `onnx.checker` and ONNX Runtime cannot handle",
                         call.node(), type_text(call.in(0)), type_text(call.in(1)))
                  .help("cast {} to {}", call.name(1), type_text(call.in(0)))
                  .tolerated()
                  .settled());
}

std::size_t first_normalized_axis(const Call& call, std::size_t rank) {
  const std::int64_t axis = call.integer("axis", -1);
  return settling_if(axis > 0, [&] { return call.require_axis(axis, rank); });
}

}  // namespace

void shapes::normalize_batch(Call& call) {
  check_batch_outputs(call);
  call.require_rank_at_least(0, 1);
  const Shape dims = call.shape(0);
  const bool is_per_channel = call.integer("spatial", 1) == 1 || call.version() < 7 || call.in(0).rank() == 1U;
  Expr channels = call.in(0).rank() == 1U ? 1 : call.dim(0, 1);
  for (std::size_t input = 1; input <= 4; ++input) {
    if (is_per_channel) {
      require_per_channel(call, input, channels);
      if (!channels.number() && call.dim(input, 0).number()) channels = call.dim(input, 0);
    } else if (dims) {
      call.require_shape(input, to_vector(dims->subspan(1)), "[channels,spatial sizes...] (`spatial` is off)");
    }
  }
  call.copy_shape(0, 0);
  for (std::size_t output = 1; output < call.output_count(); ++output) call.copy_shape(output, 3);
}

void shapes::normalize_instance(Call& call) {
  call.require_rank_at_least(0, 3);
  require_per_channel(call, 1, call.dim(0, 1));
  require_per_channel(call, 2, call.dim(0, 1));
  call.copy_shape(0, 0);
}

void shapes::normalize_layer(Call& call) {
  const bool has_statistics = call.output_count() > 1;
  ElementType statistics = ElementType::undefined;
  check_strictly_if(has_statistics && static_cast<int>(call.integer("stash_type")) != 0, call,
                    [&] { statistics = call.require_element_type("stash_type", ElementType::float32); });
  if (call.is("RMSNormalization")) check_scale_type(call);

  for (std::size_t output = 1; output < call.output_count(); ++output) call.set_type(output, statistics);

  const Shape dims = call.shape(0);
  if (!dims) return;
  const std::size_t axis = first_normalized_axis(call, dims->size());
  call.require_broadcast_to(1, *dims, "the shape of its input");
  // ONNX Runtime takes an empty bias for none.
  check_strictly_if(!call.in(2).count().is(0), call,
                    [&] { call.require_broadcast_to(2, *dims, "the shape of its input"); });
  call.copy_shape(0, 0);
  if (!has_statistics) return;
  std::vector<Expr> reduced = to_vector(dims->first(axis));
  reduced.resize(dims->size(), 1);
  for (std::size_t output = 1; output < call.output_count(); ++output) call.set_shape(output, reduced);
}

// ONNX Runtime runs the operator's function body, whose reshaping and broadcasting let much through.
void shapes::normalize_groups(Call& call) {
  call.require_rank_at_least(0, 2);
  call.copy_shape(0, 0);

  call.require_element_type("stash_type", ElementType::float32);
  const std::int64_t groups = call.require_at_least("num_groups", 1);
  const Expr channels = call.dim(0, 1);
  if (channels.number().value_or(0) % groups != 0) {
    throw call.fault(FaultKind::shape, "{} cannot divide {} channels into {} groups", call.node(), channels, groups)
        .help("set `num_groups` to a divisor of {}", channels)
        .tolerated(call.version() < 21 && product(call.shape(0)->subspan(1)).number().value_or(0) % groups == 0)
        .settled();
  }
  const bool is_per_channel = call.version() >= 21;
  const Expr wanted = is_per_channel ? channels : groups;
  for (std::size_t input = 1; input <= 2; ++input) {
    const Expr count = call.in(input).count();
    try {
      call.require_shape(input, {wanted}, is_per_channel ? "[channels]" : "[groups]");
    } catch (Fault& fault) {
      if (count.is(is_per_channel ? groups : channels)) {
        fault.notes.emplace_back(
            "the scale and the bias have a value for each group before opset 21, and for each channel since");
      }
      throw std::move(fault)
          .help("give it one value for each {}", is_per_channel ? "channel" : "group")
          .tolerated(!differ(count, 1) || !differ(count, wanted))
          .settled();
    }
  }
}

void shapes::normalize_length(Call& call) {
  if (const std::int64_t order = call.integer("p"); order != 1 && order != 2) {
    throw call.fault(FaultKind::attribute, "attribute `p` of {} is {}, but must be 1 or 2", call.node(), order)
        .help("spell out any other norm with `Abs`, `Pow` and `ReduceSum`");
  }
  if (const Shape dims = call.shape(0)) call.require_axis(call.integer("axis"), dims->size());
  call.copy_shape(0, 0);
}

void shapes::normalize_moments(Call& call) {
  call.copy_shape(0, 0);
  const Shape dims = call.shape(0);
  if (!dims) return;
  check_leniently(call, [&] {
    for (const std::int64_t axis : call.items<std::int64_t>("axes")) {
      call.require_axis(axis, dims->size(), call.given("axes") ? "an axis" : "a default axis");
    }
  });
}

void shapes::normalize_response(Call& call) {
  call.require_at_least("size", 1);
  call.require_rank_at_least(0, 2);
  call.copy_shape(0, 0);
}

}  // namespace onnxlint
