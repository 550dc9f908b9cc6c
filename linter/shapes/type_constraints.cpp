#include "linter/shapes/type_constraints.h"

#include <array>

#include "linter/shapes/signature.h"

namespace onnxlint {
namespace {

constexpr std::size_t most_variables = 16;

// The specification writes a map's tensor values bare in some places and as `tensor(...)` in others.
std::string spelling(const Facts& facts, bool bare_map_values) {
  if (facts.is_tensor()) return fmt::format("tensor({})", facts.element);
  if (facts.kind != TypeKind::map)
    return wrap_type_text(facts.kind, facts.element, spelling(*facts.item, bare_map_values));
  const bool is_bare = bare_map_values && facts.item->is_tensor();
  return fmt::format("map({},{})", facts.element,
                     is_bare ? in_words(facts.item->element) : spelling(*facts.item, false));
}

bool allows(const TypeSet& types, const Facts& facts) {
  if (!facts.has_type()) return true;
  if (facts.is_tensor()) return types.has(facts.element);
  return std::ranges::any_of(types.containers, [&](std::string allowed) {
    std::erase(allowed, ' ');
    return allowed == spelling(facts, false) || allowed == spelling(facts, true);
  });
}

std::string allowed_text(const TypeSet& types) { return listed(types.names(), "or", 8); }

// The later versions of the operator that take the type in that position.
std::vector<const Schema*> versions_allowing(const Schema& schema, Parameters Schema::* side, std::size_t index,
                                             const Facts& facts) {
  std::vector<const Schema*> versions = schema_history(schema.domain, schema.name, schema.custom);
  std::erase_if(versions, [&](const Schema* other) {
    const Parameter* parameter = (other->*side).at(index);
    return other->since <= schema.since || other->deprecated || !parameter ||
           parameter->name != (schema.*side).at(index)->name || !allows(parameter->types, facts);
  });
  return versions;
}

Fault forbidden_input(const Node& node, const Schema& schema, std::size_t index, const Facts& facts) {
  const Parameter& parameter = *schema.inputs.at(index);
  const Value& value = *node.inputs[index];
  Fault fault(FaultKind::type, node,
              fmt::format("{} is given {} {} as its {}, which must be {}", node, type_text(facts), value,
                          quote(parameter.name), allowed_text(parameter.types)));
  const auto later = versions_allowing(schema, &Schema::inputs, index, facts);
  if (later.empty()) return std::move(fault).help("cast {} to a type that the operator takes", value);
  return std::move(fault)
      .note("the operator takes {} at {}, and the model imports opset {}", type_text(facts), opsets_text(later),
            node.op->opset.value_or(0))
      .help("cast {} to a type that it takes, or export again at {}", value, opsets_text(later));
}

Fault mixed_inputs(const Node& node, std::size_t first, std::size_t second, const InputFacts& inputs) {
  return Fault(FaultKind::type, node,
               fmt::format("{} needs inputs of one type, but {} is {} and {} is {}", node, *node.inputs[first],
                           type_text(inputs(first)), *node.inputs[second], type_text(inputs(second))))
      .help("cast one to the other's type; ONNX never converts types implicitly");
}

// For each type variable, the input that decides it, counted from 1.
using Bindings = std::array<std::uint32_t, most_variables>;

std::optional<Fault> bind_inputs(const Node& node, const Schema& schema, const InputFacts& inputs, Bindings& bound_by) {
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const Parameter* parameter = schema.inputs.at(i);
    const Facts& facts = inputs(i);
    if (!parameter || !facts.has_type()) continue;
    if (!allows(parameter->types, facts)) return forbidden_input(node, schema, i, facts);
    if (parameter->type_variable.value_or(most_variables) >= most_variables) continue;
    std::uint32_t& first = bound_by.at(*parameter->type_variable);
    if (first == 0) {
      first = static_cast<std::uint32_t>(i + 1);
    } else if (types_differ(inputs(first - 1), facts)) {
      return mixed_inputs(node, first - 1, i, inputs);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Fault> check_input_types(const Node& node, const Schema& schema, const InputFacts& inputs) {
  Bindings unused{};
  return bind_inputs(node, schema, inputs, unused);
}

std::optional<Fault> bind_types(Call& call) {
  const Schema& schema = *call.schema();
  const InputFacts inputs = [&](std::size_t index) -> const Facts& { return call.in(index); };
  Bindings bound_by{};
  if (std::optional<Fault> fault = bind_inputs(call.node(), schema, inputs, bound_by)) return fault;
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    const Parameter* parameter = schema.outputs.at(i);
    if (!parameter) continue;
    const std::size_t variable = parameter->type_variable.value_or(most_variables);
    if (variable < most_variables && bound_by.at(variable) != 0) {
      call.out(i) = type_only(call.in(bound_by.at(variable) - 1), call.arena());
    } else if (parameter->types.containers.empty()) {
      call.set_type(i, parameter->types.only_tensor().value_or(ElementType::undefined));
    }
  }
  return std::nullopt;
}

std::optional<Fault> check_output_type(const Call& call, std::size_t index, const Facts& facts) {
  const Parameter* parameter = call.schema()->outputs.at(index);
  if (!parameter || !call.node().output(index) || allows(parameter->types, facts)) return std::nullopt;
  const auto later = versions_allowing(*call.schema(), &Schema::outputs, index, facts);
  Fault fault = call.fault(later.empty() ? FaultKind::type : FaultKind::opset, "{} yields {}, but {} its {} must be {}",
                           call.node(), type_text(facts), schema_scope(call.node(), *call.schema()),
                           quote(parameter->name), allowed_text(parameter->types))
                    .tolerated(call.node().is("Constant") || (call.node().is("Cast") && !later.empty()));
  if (later.empty()) return std::move(fault).help("have it yield one of those types, and cast the result");
  return std::move(fault).help("{}", opset_advice(later));
}

}  // namespace onnxlint
