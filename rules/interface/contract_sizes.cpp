#include "rules/interface/contract_sizes.h"

namespace onnxlint::rules {
namespace {

using Outcome = SizeComparison::Outcome;

// The dimensions that the contract states for a tensor, if they are as many as it has.
std::span<const ExpectedDim> stated_dims(const std::optional<std::vector<ExpectedValue>>& side, const Port& port) {
  if (!side || !port.shape) return {};
  const auto stated = std::ranges::find(*side, port.name, &ExpectedValue::name);
  if (stated == side->end() || !stated->type || !stated->type->shape) return {};
  const std::span<const ExpectedDim> dims = *stated->type->shape;
  return dims.size() == port.shape->size() ? dims : std::span<const ExpectedDim>();
}

std::vector<Formula> own_axes(const Interface& interface) {
  std::vector<Formula> axes;
  axes.reserve(interface.dynamic_axes.size());
  for (std::size_t axis = 0; axis < interface.dynamic_axes.size(); ++axis) axes.push_back(Formula::of_axis(axis));
  return axes;
}

// A hyphen alone may well be part of a name.
bool looks_like_arithmetic(std::string_view text) { return text.find_first_of("+*/(") != std::string_view::npos; }

}  // namespace

ContractSizes::ContractSizes(Context& context)
    : graph_(*context.model().graph),
      inference_(context.get<Inference>()),
      interface_(interface_of(context.analyses())),
      sizes_(name_inputs(context.contract()), interface_, own_axes(interface_)) {
  for (const Port& port : interface_.outputs) outputs_.emplace(port.name, &port);
  name_free_sizes(context.contract());
}

// An axis that the contract does not name goes by the model's name for it.
OutputSizes::Calls ContractSizes::name_inputs(const Contract& contract) {
  OutputSizes::Calls calls = {.axis_names = interface_.axis_names()};
  std::vector<std::pair<std::string_view, const Formula*>> stated;
  std::vector<std::pair<std::string, const Formula*>> unstated;
  for (const Port& port : interface_.inputs) {
    const std::span<const ExpectedDim> dims = stated_dims(contract.inputs, port);
    for (std::size_t index = 0; port.shape && index < port.shape->size(); ++index) {
      const Formula& size = (*port.shape)[index].formula;
      const std::optional<std::size_t> axis = size.lone_axis();
      if (!dims.empty() && !dims[index].name.empty()) {
        stated.emplace_back(dims[index].name, &size);
        if (axis) calls.axis_names[*axis] = dims[index].name;
      } else if (axis) {
        unstated.emplace_back(calls.axis_names[*axis], &size);
      }
      unstated.emplace_back(unnamed_axis(port.name, index), &size);
    }
  }
  for (const auto& [name, size] : stated) names_.add(name, *size);
  for (const auto& [name, size] : unstated) names_.add(name, *size);
  for (const auto& [name, size] : stated) {
    if (Formula named = names_.read(name); named.is_known() && size->is_known())
      calls.equations.push_back({std::move(named), *size});
  }
  return calls;
}

void ContractSizes::name_free_sizes(const Contract& contract) {
  for (const ValueInfo& output : graph_.outputs) {
    const Port& port = *outputs_.at(output.name);
    const std::span<const ExpectedDim> dims = stated_dims(contract.outputs, port);
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      const std::string& name = dims[axis].name;
      if (name.empty() || looks_like_arithmetic(name) || names_.read(name).is_known()) continue;
      const Axis& actual = (*port.shape)[axis];
      if (free_sizes_.try_emplace(name, &output, axis).second && actual.is_inferred) names_.add(name, actual.formula);
    }
  }
}

Expr ContractSizes::inferred(const ValueInfo& output, std::size_t axis) const {
  const Facts& facts = inference_.of(*output.value);
  return axis < facts.rank() ? (*facts.shape)[axis] : Expr();
}

ContractSizes::Verdict ContractSizes::judge(const ValueInfo& output, std::size_t axis,
                                            const ExpectedDim& wanted) const {
  if (!wanted.size && wanted.name.empty()) return {};
  const Port& port = *outputs_.at(output.name);
  if (!port.shape || axis >= port.shape->size()) return {Outcome::unknown, "inference cannot tell its shape"};
  const Axis& actual = (*port.shape)[axis];
  if (wanted.size) return compare(Formula::of_number(*wanted.size), actual, std::to_string(*wanted.size));

  if (const auto free = free_sizes_.find(wanted.name); free != free_sizes_.end()) {
    const auto [first_output, first_axis] = free->second;
    const Expr size = inferred(output, axis);
    const Expr first = inferred(*first_output, first_axis);
    if ((first_output == &output && first_axis == axis) || size.is(first)) return {};
    const std::string elsewhere =
        fmt::format("{}, which is axis {} of {}", quote(wanted.name), first_axis, *first_output);
    if (size.is_explicit() && first.is_explicit()) return compare(names_.read(wanted.name), actual, elsewhere);
    if (differ(size, first)) return {Outcome::differs, "it cannot be " + elsewhere};
    return {Outcome::unknown, "inference cannot tell whether it is " + elsewhere};
  }
  const Formula expected = names_.read(wanted.name);
  if (expected.is_known()) return compare(expected, actual, quote(wanted.name));
  return {Outcome::unknown, fmt::format("{} is no arithmetic on the names of the inputs' axes", quote(wanted.name))};
}

ContractSizes::Verdict ContractSizes::compare(const Formula& expected, const Axis& actual,
                                              const std::string& text) const {
  const SizeComparison comparison = sizes_.compare(expected, actual.formula);
  if (comparison.outcome == Outcome::unknown) return {Outcome::unknown, "inference cannot tell whether it is " + text};
  if (comparison.outcome == Outcome::same) {
    return actual.is_inferred ? Verdict() : Verdict{Outcome::unknown, "only a declaration says that it is " + text};
  }
  return {actual.is_inferred ? comparison.outcome : Outcome::differs_sometimes,
          fmt::format("it is {}{}, not {}: {}, that is {} and not {}", actual.is_inferred ? "" : "declared as ",
                      quote(in_words(actual)), text, sizes_.example_text(comparison, expected, actual.formula),
                      comparison.second, comparison.first)};
}

}  // namespace onnxlint::rules
