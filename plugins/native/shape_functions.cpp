// The functions of the table through which a shape function gives its results.

#include "linter/shapes/budgets.h"
#include "linter/shapes/call.h"
#include "linter/text/mapped.h"
#include "plugins/native/callback.h"
#include "plugins/native/sizes.h"

namespace onnxlint::plugins::native {
namespace {

Call& call_of(const OnnxlintContext* context) { return only_in(context->call, "shape functions"); }

FaultKind fault_kind_from(std::int32_t number) {
  if (number == ONNXLINT_SHAPE_MISMATCH) return FaultKind::shape;
  if (number == ONNXLINT_TYPE_MISMATCH) return FaultKind::type;
  if (number == ONNXLINT_INVALID_ATTRIBUTE) return FaultKind::attribute;
  throw std::runtime_error(fmt::format("{} is no kind of fault", number));
}

}  // namespace

void add_shape_functions(OnnxlintApi& table) {
  table.set_output_type = guarded([](OnnxlintContext* context, std::size_t output, std::int32_t type) {
    // A type that this build lacks may be a newer one, passed on from an input.
    call_of(context).set_type(output, is_known(ElementType{type}) ? ElementType{type} : ElementType::undefined);
  });
  table.set_output_shape =
      guarded([](OnnxlintContext* context, std::size_t output, const OnnxlintSize* dims, std::size_t rank) {
        if (rank <= budget::rank) call_of(context).set_shape(output, mapped(std::span(dims, rank), expr_of));
      });
  table.require_rank = guarded([](OnnxlintContext* context, std::size_t input, std::size_t rank) {
    if (rank <= budget::rank) call_of(context).require_rank(input, rank);
    return true;
  });
  table.require_dim =
      guarded([](OnnxlintContext* context, std::size_t input, std::int64_t axis, OnnxlintSize* size, OnnxlintText why) {
        *size = size_of(call_of(context).require_dim(input, axis, expr_of(*size), view(why)));
        return true;
      });
  table.reject = guarded([](OnnxlintContext* context, std::int32_t fault, OnnxlintText message, OnnxlintText help) {
    throw call_of(context).fault(fault_kind_from(fault), "{}", message_from(message)).help("{}", view(help));
  });
}

}  // namespace onnxlint::plugins::native
