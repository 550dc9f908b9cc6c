#include "rules/interface/sizes/stated_sizes.h"

#include "linter/shapes/inference.h"
#include "linter/shapes/input_sizes.h"

namespace onnxlint::rules {
namespace {

std::string_view name_in_contract(const Contract& contract, const ValueInfo& input, std::size_t axis) {
  if (!contract.inputs) return {};
  const auto stated = std::ranges::find(*contract.inputs, input.name, &ExpectedValue::name);
  if (stated == contract.inputs->end() || !stated->type || !stated->type->shape) return {};
  return axis < stated->type->shape->size() ? std::string_view((*stated->type->shape)[axis].name) : std::string_view();
}

}  // namespace

StatedSizes::StatedSizes(Context& context) {
  const Contract& contract = context.contract();
  if (!contract.dims) return;
  const auto& inference = context.get<Inference>();
  const std::vector<InputSymbol>& symbols = inference.results().input_symbols;
  by_axis_.resize(symbols.size());
  for (const ExpectedSizes& stated : *contract.dims) {
    bool is_matched = false;
    for (const ValueInfo& input : context.model().graph->inputs) {
      const Dims dims = input.value->is_required_input() ? inference.of(input.value).shape.value_or(Dims()) : Dims();
      for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        const bool is_called_so = stated.name == name_in_contract(contract, input, axis) ||
                                  stated.name == unnamed_axis(input.name, axis) ||
                                  (dims[axis].is_symbolic() && stated.name == in_words(dims[axis]));
        if (!is_called_so) continue;
        if (dims[axis].is_symbolic() && dims[axis].is_explicit())
          by_axis_[&inference.origin_of(dims[axis]) - symbols.data()] = &stated;
        is_matched = is_matched || dims[axis].is_symbolic() || (stated.max == stated.min && dims[axis].is(stated.min));
      }
    }
    if (!is_matched) unmatched_.push_back(&stated);
  }
}

}  // namespace onnxlint::rules
