// Gradients and optimizers.

#include <utility>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {

void shapes::gradient(Call& call) {
  const std::int64_t wanted = length_of(call, "xs");
  if (std::cmp_not_equal(call.input_count(), wanted + length_of(call, "zs")) ||
      std::cmp_greater(call.output_count(), wanted)) {
    throw call
        .fault(FaultKind::arity, "{} has {} and {}, but names {} in `xs` and {} in `zs`", call.node(),
               count_of(call.input_count(), "input"), count_of(call.output_count(), "output"),
               count_of(wanted, "value"), length_of(call, "zs"))
        .help("give it an input for each of `xs` and then `zs`, and an output for each of `xs`");
  }
  for (std::size_t i = 0; i < call.output_count(); ++i) call.copy_shape(i, i);
}

// After the rate and the step come the tensors, their gradients, and then each kind of state.
void shapes::optimize(Call& call) {
  if (call.is("Momentum")) call.require_one_of("mode", {"standard", "nesterov"});
  constexpr std::size_t first = 2;
  const std::size_t groups = call.is("Adam") ? 4 : 3;
  const std::size_t tensors = (call.input_count() - first) / groups;
  if (first + (tensors * groups) != call.input_count() || call.output_count() != tensors * (groups - 1)) {
    throw call
        .fault(FaultKind::arity, "{} has {} and {}, which fits no number of tensors", call.node(),
               count_of(call.input_count(), "input"), count_of(call.output_count(), "output"))
        .help("after the rate and the step, give it {} inputs and {} outputs for each tensor", groups, groups - 1);
  }
  call.require_scalar(0);
  call.require_scalar(1);
  for (std::size_t output = 0; output < call.output_count(); ++output) {
    const std::size_t input = first + output + (output < tensors ? 0 : tensors);
    call.set_type(output, call.in(input).element);
    call.copy_shape(output, input);
  }
  for (std::size_t input = first + tensors; input < call.input_count(); ++input) {
    const Shape tensor = call.shape(first + ((input - first) % tensors));
    if (!tensor || !call.shape(input) || call.broadcast(*tensor, *call.shape(input))) continue;
    throw call
        .fault(FaultKind::shape, "{} cannot update a tensor of shape {} with {}, of shape {}", call.node(),
               shape_text(*tensor), call.name(input), shape_text(*call.shape(input)))
        .help("list all the tensors first, then their gradients, then their states, each in the same order");
  }
}

}  // namespace onnxlint
