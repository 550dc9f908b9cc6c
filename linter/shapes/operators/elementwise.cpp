// Operators that work element by element, with broadcasting.

#include "linter/shapes/call.h"
#include "linter/shapes/operators/layout.h"

namespace onnxlint {
namespace {

Fault cannot_broadcast(const Call& call, Dims so_far, std::size_t input) {
  const std::string left = input == 1 ? call.name(0) : "the inputs before it";
  return call
      .fault(FaultKind::shape, "{} cannot broadcast {}, of shape {}, with {}, of shape {}", call.node(),
             call.name(input), shape_text(*call.shape(input)), left, shape_text(so_far))
      .help("shapes are aligned at their last axis, and each pair of sizes must be equal or include a 1");
}

}  // namespace

void shapes::unary(Call& call) {
  call.copy_shape(0, 0);
  compute_elementwise_values(call);
}

void shapes::broadcasting(Call& call) {
  Shape dims;
  bool is_complete = true;
  for (std::size_t i = 0; i < call.input_count(); ++i) {
    const Shape next = call.shape(i);
    is_complete = is_complete && next;
    if (!next || (dims && (next->empty() || are_same(*dims, *next)))) continue;
    const std::optional<std::vector<Expr>> merged = dims ? call.broadcast(*dims, *next) : std::nullopt;
    if (dims && !merged) throw cannot_broadcast(call, *dims, i);
    if (!dims || !are_same(*dims, *merged)) dims = dims ? Dims(call.arena().copy(*merged)) : *next;
  }
  if (!is_complete) return;
  call.out(0).shape = dims;
  compute_elementwise_values(call);
}

// Before opset 7 the second input was fitted to the first, under rules of its own.
void shapes::binary(Call& call) {
  if (call.version() >= 7) {
    broadcasting(call);
  } else {
    call.copy_shape(0, 0);
  }
}

void shapes::variadic(Call& call) {
  for (std::size_t i = 1; call.version() < 8 && call.shape(0) && i < call.input_count(); ++i) {
    call.require_shape(i, to_vector(*call.shape(0)), "[the same as the first input's, before opset 8]");
  }
  broadcasting(call);
}

void shapes::mod(Call& call) {
  const std::int64_t fmod = call.integer("fmod");
  if (fmod != 0 && fmod != 1) {
    throw call.fault(FaultKind::attribute, "`fmod` of {} is {}, but must be 0 or 1", call.node(), fmod)
        .help("set `fmod = 1` for C's remainder, or 0 for Python's");
  }
  if (fmod == 0 && call.version() < 28 && is_float(call.in(0).element)) {
    throw call
        .fault(FaultKind::attribute, "{} has `fmod = 0`, which is for integers before opset 28, but its inputs are {}",
               call.node(), call.in(0).element)
        .help("set `fmod = 1`; the result then has the sign of the dividend");
  }
  broadcasting(call);
}

void shapes::bit_shift(Call& call) {
  call.require_one_of("direction", {"LEFT", "RIGHT"});
  broadcasting(call);
}

void shapes::gelu(Call& call) {
  call.require_one_of("approximate", {"none", "tanh"});
  call.copy_shape(0, 0);
}

void shapes::gate(Call& call) {
  if (call.is("GeGLU")) call.require_one_of("approximate", {"none", "tanh"});
  if (call.shape(0))
    call.require_shape(1, to_vector(*call.shape(0)), "[the same as the gate's; they do not broadcast]");
  call.copy_shape(0, call.shape(0) ? 0 : 1);
}

void shapes::clip(Call& call) {
  call.require_scalar(1);
  call.require_scalar(2);
  unary(call);
}

void shapes::prelu(Call& call) {
  if (call.version() < 7) {
    call.copy_shape(0, 0);
    return;
  }
  broadcasting(call);
  if (call.out(0).rank() > call.in(0).rank() || differ(call.out(0).count(), call.in(0).count())) {
    throw call
        .fault(FaultKind::shape, "the slope of {}, of shape {}, is larger than its input, of shape {}", call.node(),
               shape_text(*call.shape(1)), shape_text(*call.shape(0)))
        .help("give it one slope, or one for each channel")
        .tolerated();
  }
}

void shapes::dropout(Call& call) {
  call.copy_shape(0, 0);
  call.copy_shape(1, 0);
  call.require_scalar(1);
  call.require_scalar(2);
  const std::optional<std::vector<double>> ratio =
      call.version() < 12 ? std::vector<double>{call.real("ratio")} : call.reals(1);
  if (ratio && ratio->size() == 1 && !(ratio->front() >= 0 && ratio->front() < 1)) {
    throw call
        .fault(FaultKind::attribute, "the ratio of {} is {:g}, but must be at least 0 and below 1", call.node(),
               ratio->front())
        .help("give the share of elements to drop, such as 0.1")
        .tolerated(call.version() < 12);
  }
}

}  // namespace onnxlint
