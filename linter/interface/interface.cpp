#include "linter/interface/interface.h"

#include <fmt/format.h>

#include <set>

#include "linter/engine/locate.h"
#include "linter/model/wording.h"
#include "linter/sizes/size_law.h"
#include "linter/sizes/size_wording.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

constexpr std::int64_t first_ir_with_optional_inputs = 4;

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

Acceptance acceptance_of(const Scenario& scenario, const AcceptedSizes& accepted) {
  Acceptance acceptance{scenario.when, scenario.region};
  const auto add = [&](const Demand& demand, std::string law) {
    acceptance.bounds.push_back({demand.constraint, std::move(law), in_words(*demand.condition->node)});
  };
  for (std::size_t axis = 0; axis < scenario.axes.size(); ++axis) {
    for (const Limit& limit : scenario.axes[axis].limits) {
      // A demand on several axes is a limit of each, and the others must not be blamed for this one's sizes.
      std::vector<Formula> alone = mapped(limit.others, Formula::of_number);
      if (!alone.empty()) alone[axis] = Formula::of_axis(axis);
      add({limit.demand.condition,
           alone.empty() ? limit.demand.constraint : limit.demand.constraint.in_terms_of(alone)},
          fmt::format("{} must be {}", quote(accepted.name_of(axis)), SizeLaw(scenario.region.sizes[axis])));
    }
  }
  for (const Link& link : scenario.links) {
    if (!accepted.is_declared(link)) add(link.demand, link_text(accepted, link));
  }
  return acceptance;
}

// Numbers the dynamic axes of the latest input.
void add_dynamic_axes(Interface& interface, const Facts& facts, SizeNames& names, const AcceptedSizes& accepted) {
  Port& port = interface.inputs.back();
  if (!port.shape || port.is_optional || facts.rank() != port.shape->size()) return;
  for (std::size_t index = 0; index < port.shape->size(); ++index) {
    const Expr& symbol = (*facts.shape)[index];
    if (!symbol.is_symbolic()) continue;
    (*port.shape)[index].formula = Formula::of_axis(interface.dynamic_axes.size());
    (*port.shape)[index].symbol = accepted.formula_of(symbol).lone_axis();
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

std::vector<Equation> needed_equations(const Inference& inference, const AcceptedSizes& accepted,
                                       const SizeNames& names) {
  std::set<Equation> equations;
  const auto add = [&](const Expr& left, const Expr& right) {
    Equation equation{names.formula_of(left), names.formula_of(right)};
    if (equation.left.is_known() && equation.right.is_known()) equations.insert(std::move(equation));
  };
  for (const Condition& condition : inference.conditions()) {
    const bool equates = condition.relation == Relation::equal || condition.relation == Relation::broadcast;
    const bool is_tie = condition.left.is_symbolic() && condition.right.is_symbolic();
    if (equates && (is_tie || symbols_in(condition.pinned()).size() > 1)) add(condition.left, condition.right);
  }
  const Scenario& scenario = accepted.scenarios().front();
  for (std::size_t axis = 0; accepted.scenarios().size() == 1 && axis < scenario.axes.size(); ++axis) {
    if (scenario.axes[axis].first_pin())
      add(accepted.symbols()[axis].symbol, SizeLaw(scenario.region.sizes[axis]).least);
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
  const auto& accepted = analyses.get<AcceptedSizes>();
  Interface interface{.has_unknown_shapes = first_blind_node(model, inference) != nullptr,
                      .exporter = analyses.get<Exporter>()};
  SizeNames names;
  std::set<std::string_view> seen;  // To callers, a name that is listed twice is one.
  for (const ValueInfo& info : model.graph->inputs) {
    if (seen.insert(info.name).second && (has_optional_inputs || info.value->is_required_input())) {
      interface.inputs.push_back(declared_port(info, model, true));
      add_dynamic_axes(interface, inference.of(*info.value), names, accepted);
    }
  }
  interface.declared = declared_equations(interface, names);
  interface.needed = needed_equations(inference, accepted, names);
  for (std::size_t axis = 0; axis < accepted.symbols().size(); ++axis)
    interface.symbols.push_back(accepted.name_of(axis));
  for (const Scenario& scenario : accepted.scenarios())
    interface.acceptance.push_back(acceptance_of(scenario, accepted));
  seen.clear();
  for (const ValueInfo& info : model.graph->outputs) {
    if (!seen.insert(info.name).second) continue;
    add_inferred(interface.outputs.emplace_back(declared_port(info, model, false)), inference.of(*info.value), names);
  }
  return interface;
}

}  // namespace onnxlint
