#include "linter/interface/interface.h"

#include <fmt/format.h>

#include <set>

#include "linter/engine/locate.h"
#include "linter/model/wording.h"
#include "linter/shapes/inference.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

constexpr std::int64_t first_ir_with_optional_inputs = 4;
constexpr std::int64_t most_pinned_sizes = 64;

// Fills in the type, and returns the tensor type at its core.
const Type* unwrap(const Type* type, Port& port) {
  while (type && !type->is_tensor() && type->item) {
    port.opening += wrap_type_text(type->kind, type->element, "");
    port.opening.pop_back();
    port.closing += ')';
    type = type->item;
  }
  if (!type || !type->is_tensor() || !is_known(type->element)) {
    port.opening = port.closing = "";
    return nullptr;
  }
  if (type->kind == TypeKind::sparse_tensor) {
    port.opening += "sparse_tensor(";
    port.closing += ')';
  }
  port.opening += in_words(type->element);
  return type;
}

Port declared_port(const ValueInfo& info, const Model& model, bool is_input) {
  Port port{.name = std::string(info.name),
            .declared = info.type ? in_words(*info.type) : "?",
            .is_optional = is_input && !info.value->is_required_input(),
            .location = locate(model, {*model.graph, info})};
  const Type* const tensor = unwrap(info.type, port);
  if (!tensor || !tensor->shape) return port;
  port.shape.emplace();
  for (const Dim& dim : *tensor->shape) {
    port.shape->push_back(dim.is_fixed() ? Axis{.size = dim.size, .formula = Formula::of_number(*dim.size)}
                                         : Axis{.name = std::string(dim.name), .is_dynamic = is_input});
  }
  return port;
}

// What an output really is counts for more than what it is declared to be.
void add_inferred(Port& port, const Facts& facts, const SizeNames& names) {
  if (port.shape) {
    for (Axis& axis : *port.shape) {
      if (!axis.size) axis.formula = names.read(axis.name);
    }
  }
  if (port.opening.empty() && facts.is_tensor() && facts.has_type()) port.opening = in_words(facts.element);
  if (!facts.rank() || port.opening.empty() || !port.closing.empty()) return;
  if (!port.shape || port.shape->size() != *facts.rank()) port.shape.emplace(*facts.rank());
  for (std::size_t index = 0; index < port.shape->size(); ++index) {
    const Expr& size = (*facts.shape)[index];
    Axis& axis = (*port.shape)[index];
    if (size.number()) {
      axis = {.size = size.number()};
    } else if (size.is_explicit()) {
      axis = {.name = in_words(size), .is_dynamic = is_unbounded(size)};
    } else {
      continue;
    }
    axis.formula = names.formula_of(size);
    axis.is_inferred = !facts.is_assumed;
  }
}

std::vector<std::int64_t> sizes_that_run(const Pin& pin, const Expr& symbol) {
  if (!pin.solutions || (pin.by_broadcast && !pin.dynamic.is(symbol))) return {};
  const auto [least, most] = *pin.solutions;
  if (most - least >= most_pinned_sizes) return {};
  std::set<std::int64_t> sizes;
  for (std::int64_t step = 0; step <= most - least; ++step) sizes.insert(least + step);
  if (pin.by_broadcast) sizes.insert(1);
  return {sizes.begin(), sizes.end()};
}

// An axis that is declared dynamic takes only what the nodes let through.
void add_pins(Port& port, const Facts& facts, std::span<const Pin> pins) {
  if (!port.shape || !port.closing.empty() || facts.rank() != port.shape->size()) return;
  for (const Pin& pin : pins) {
    for (const Expr& symbol : symbols_in(pin.dynamic)) {
      for (std::size_t index = 0; index < port.shape->size(); ++index) {
        Axis& axis = (*port.shape)[index];
        if (!(*facts.shape)[index].is(symbol)) continue;
        std::vector<std::int64_t> sizes = sizes_that_run(pin, symbol);
        const bool is_narrower =
            !sizes.empty() && (axis.pinned_sizes.empty() || sizes.size() < axis.pinned_sizes.size());
        if (!axis.pin.empty() && !is_narrower) continue;
        axis.pin = fmt::format("{} runs only if {} is {}{}", *pin.node, quote(in_words(pin.dynamic)), pin.size,
                               pin.by_broadcast ? " (or 1)" : "");
        axis.pinned_sizes = std::move(sizes);
      }
    }
  }
}

// Numbers the dynamic axes of the latest input.
void add_dynamic_axes(Interface& interface, const Facts& facts, SizeNames& names) {
  Port& port = interface.inputs.back();
  if (!port.shape || port.is_optional || facts.rank() != port.shape->size()) return;
  for (std::size_t index = 0; index < port.shape->size(); ++index) {
    const Expr& symbol = (*facts.shape)[index];
    if (!symbol.is_symbolic()) continue;
    (*port.shape)[index].formula = Formula::of_axis(interface.dynamic_axes.size());
    interface.dynamic_axes.push_back({in_words(symbol), interface.inputs.size() - 1});
    names.add(interface.dynamic_axes.back().name, (*port.shape)[index].formula);
  }
}

std::vector<Equation> declared_equations(const Interface& interface, const SizeNames& names) {
  std::vector<Equation> equations;
  for (std::size_t axis = 0; axis < interface.dynamic_axes.size(); ++axis) {
    Formula named = names.read(interface.dynamic_axes[axis].name);
    if (named.is_known() && named.lone_axis() != axis) equations.push_back({std::move(named), Formula::of_axis(axis)});
  }
  return equations;
}

std::vector<Equation> needed_equations(const Inference& inference, const SizeNames& names) {
  std::set<Equation> equations;
  const auto add = [&](const Expr& left, const Expr& right) {
    Equation equation{names.formula_of(left), names.formula_of(right)};
    if (equation.left.is_known() && equation.right.is_known()) equations.insert(std::move(equation));
  };
  for (const auto& [left, right] : inference.ties()) add(left, right);
  for (const Pin& pin : inference.pins()) {
    pin.solutions ? add(symbols_in(pin.dynamic).front(), pin.solutions->first) : add(pin.dynamic, pin.size);
  }
  return {equations.begin(), equations.end()};
}

}  // namespace

std::string in_words(const Axis& axis) { return in_words(Dim{axis.size, axis.name}); }

std::string Port::type(const std::function<std::string(const Axis&, std::size_t)>& spell) const {
  if (opening.empty()) return declared;
  if (shape && shape->empty()) return kind();
  std::string axes;
  for (std::size_t index = 0; shape && index < shape->size(); ++index) {
    if (index > 0) axes += ',';
    axes += spell ? spell((*shape)[index], index) : in_words((*shape)[index]);
  }
  return fmt::format("{}[{}]{}", opening, axes, closing);
}

std::vector<std::string> Interface::axis_names() const { return mapped(dynamic_axes, &DynamicAxis::name); }

Interface interface_of(Analyses& analyses) {
  const Model& model = analyses.model();
  const bool has_optional_inputs = model.ir_version.value_or(0) >= first_ir_with_optional_inputs;
  const auto& inference = analyses.get<Inference>();
  Interface interface{.exporter = analyses.get<Exporter>()};
  SizeNames names;
  std::set<std::string_view> seen;  // To callers, a name that is listed twice is one.
  for (const ValueInfo& info : model.graph->inputs) {
    if (seen.insert(info.name).second && (has_optional_inputs || info.value->is_required_input())) {
      add_pins(interface.inputs.emplace_back(declared_port(info, model, true)), inference.of(*info.value),
               inference.pins());
      add_dynamic_axes(interface, inference.of(*info.value), names);
    }
  }
  interface.declared = declared_equations(interface, names);
  interface.needed = needed_equations(inference, names);
  seen.clear();
  for (const ValueInfo& info : model.graph->outputs) {
    if (!seen.insert(info.name).second) continue;
    add_inferred(interface.outputs.emplace_back(declared_port(info, model, false)), inference.of(*info.value), names);
  }
  return interface;
}

}  // namespace onnxlint
