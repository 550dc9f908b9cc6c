#include "linter/conditions/facts.h"

#include <algorithm>
#include <set>

#include "linter/analysis/pool_geometry.h"
#include "linter/model/wording.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "linter/structure/liveness.h"

namespace onnxlint::conditions::facts {
namespace {

// Null if the list is too short.
template <class Item>
const Item* item_at(std::span<const Item> list, std::int64_t position) {
  if (position < 0) position += std::ssize(list);
  return position >= 0 && position < std::ssize(list) ? &list[static_cast<std::size_t>(position)] : nullptr;
}

std::span<const Value* const> side_of(const Node& node, Side side) {
  return side == Side::input ? node.inputs : node.outputs;
}

const Facts& inferred(const Value& value, Analyses& analyses) { return analyses.get<Inference>().of(value); }

Datum numbers_in(const Facts& known, const Model& model) {
  if (const auto integers = known_integers(model, known)) return list_of(*integers);
  const auto reals = known_reals(model, known);
  Datum list = reals ? list_of(*reals) : Datum{};
  for (Datum& real : list.items) real.is_single = known.element != ElementType::float64;
  return list;
}

Datum elements_in(const Facts& known, const Model& model) {
  Datum list = numbers_in(known, model);
  if (list.is_missing() && known.values && is_integer(known.element)) list = list_of(*known.values);
  return known.rank() == 0U && list.items.size() == 1 ? list.items.front() : list;
}

Datum content_of(const Attribute& held, Tensors tensors, const Model& model) {
  if (!held.reference.empty()) return {};
  if (held.type == AttributeType::integer) return datum_of(held.integer());
  if (held.type == AttributeType::real) return datum_of(held.real());
  if (held.type == AttributeType::string) return datum_of(held.string());
  if (held.type == AttributeType::integers) return list_of(held.list<std::int64_t>());
  if (held.type == AttributeType::reals) return list_of(held.list<float>());
  if (held.type == AttributeType::strings) return list_of(held.list<std::string_view>());
  const Tensor* const tensor = tensors == Tensors::read ? held.tensor() : nullptr;
  Datum list = tensor ? elements_in({.element = tensor->type, .constant = tensor}, model) : Datum{};
  if (list.is_missing()) list.kind = Datum::Kind::opaque;
  return list;
}

// The `Constant` node that writes it, if one does.
const Node* constant_node_of(const Value& value) {
  return value.producer && value.producer->is("Constant") ? value.producer : nullptr;
}

bool is_in_file(const Value& value) { return value.is_initializer() || constant_node_of(value); }

// Dependence does not follow calls: within a function, what comes from a parameter may be anything.
Datum unless_in_function(const Value& value, bool answer) { return value.graph->function ? Datum{} : datum_of(answer); }

// Whether any of them varies with the inputs.
Truth varies(const std::optional<Dims>& sizes) {
  if (!sizes) return std::nullopt;
  return decide(true, *sizes,
                [](const Expr& each) { return each.is_known() ? Truth(each.is_symbolic()) : std::nullopt; });
}

struct FixedInputs {
  explicit FixedInputs(Analyses& analyses)
      : all(std::ranges::all_of(analyses.model().graph->inputs, [&](const ValueInfo& input) {
          return varies(analyses.get<Inference>().of(input.value).shape) == false;
        })) {}

  bool all;
};

struct ModelOutputs {
  explicit ModelOutputs(Analyses& analyses) {
    for (const ValueInfo& output : analyses.model().graph->outputs) values.insert(output.value);
  }

  std::set<const Value*> values;
};

}  // namespace

Datum is_present(const Datum& it, Analyses& /*analyses*/) {
  return it.is(Datum::Kind::unknown) ? Datum{} : datum_of(!it.is(Datum::Kind::absent));
}

Fact item(std::int64_t position) {
  return [position](const Datum& it, Analyses& /*analyses*/) {
    const Datum* const found = item_at(it.as_list(), position);
    return found ? *found : Datum::absent();
  };
}

Datum item_count(const Datum& it, Analyses& /*analyses*/) { return datum_of(it.as_list().size()); }

Fact attribute(std::string name, Tensors tensors) {
  return [name = std::move(name), tensors](const Node& node, Analyses& analyses) {
    const Attribute* const held = attribute_or_default(node, analyses.get<Definitions>().of(node).schema, name);
    return held ? content_of(*held, tensors, analyses.model()) : Datum::absent();
  };
}

Fact has_attribute(std::string name) {
  return [name = std::move(name)](const Node& node, Analyses& /*analyses*/) {
    const Attribute* const held = node.attribute(name);
    return held && !held->reference.empty() ? Datum{} : datum_of(held != nullptr);
  };
}

Fact port(Side side, std::int64_t position) {
  return [side, position](const Node& node, Analyses& /*analyses*/) {
    const Value* const* const value = item_at(side_of(node, side), position);
    return datum_of(value ? *value : nullptr);
  };
}

Fact ports(Side side) {
  return [side](const Node& node, Analyses& /*analyses*/) {
    Datum list = list_of(side_of(node, side));
    std::erase_if(list.items, [](const Datum& each) { return each.is_missing(); });
    return list;
  };
}

Datum node_name(const Node& node, Analyses& /*analyses*/) { return datum_of(node.name); }
Datum operator_name(const Node& node, Analyses& /*analyses*/) { return datum_of(qualified_name(*node.op)); }
Datum domain(const Node& node, Analyses& /*analyses*/) { return datum_of(domain_name(node.op->domain)); }

Datum rounds_up(const Node& node, Analyses& analyses) {
  return datum_of(PoolGeometry(node, analyses.get<Definitions>(), analyses.get<Inference>()).rounds_up());
}

Datum opset(const Datum& it, Analyses& analyses) {
  return datum_of(it.node ? it.node->op->opset : imported_version(analyses.model().opsets, ""));
}

Datum is_live(const Datum& it, Analyses& analyses) {
  const auto& liveness = analyses.get<Liveness>();
  if (it.node) return datum_of(liveness.is_live(*it.node));
  return it.value ? datum_of(liveness.is_live(*it.value)) : Datum{};
}

Datum value_name(const Value& value, Analyses& /*analyses*/) { return datum_of(value.name); }
Datum rank(const Value& value, Analyses& analyses) { return datum_of(inferred(value, analyses).rank()); }
Datum size(const Value& value, Analyses& analyses) { return datum_of(inferred(value, analyses).count()); }
Datum numbers(const Value& value, Analyses& analyses) {
  return numbers_in(inferred(value, analyses), analyses.model());
}
Datum producer(const Value& value, Analyses& /*analyses*/) { return datum_of(value.producer); }
Datum is_used(const Value& value, Analyses& /*analyses*/) { return datum_of(value.is_output || !value.uses.empty()); }
Datum is_initializer(const Value& value, Analyses& /*analyses*/) { return datum_of(value.is_initializer()); }

Datum element_type(const Value& value, Analyses& analyses) {
  const Facts* known = &inferred(value, analyses);
  while (known->item) known = known->item;
  return known->is_tensor() && is_known(known->element) ? datum_of(static_cast<int>(known->element)) : Datum{};
}

Datum declared_rank(const Value& value, Analyses& /*analyses*/) {
  const Type* const type = value.declared_type();
  return type && type->shape ? datum_of(type->shape->size()) : Datum::absent();
}

Datum shape(const Value& value, Analyses& analyses) {
  const Facts& known = inferred(value, analyses);
  return known.rank() ? list_of(*known.shape) : Datum{};
}

Datum has_dynamic_shape(const Value& value, Analyses& analyses) {
  const Facts& known = inferred(value, analyses);
  return known.rank() ? datum_of(varies(known.shape)) : Datum{};
}

Datum elements(const Value& value, Analyses& analyses) {
  return elements_in(inferred(value, analyses), analyses.model());
}

Datum has_producer(const Value& value, Analyses& /*analyses*/) {
  const bool is_open = !value.is_defined() || (value.input && value.graph->role == GraphRole::function_body);
  return is_open && !value.producer ? Datum{} : datum_of(value.producer != nullptr);
}

Datum consumers(const Value& value, Analyses& /*analyses*/) {
  if (value.is_output && value.graph->role == GraphRole::function_body) return {};
  Datum list = list_of(value.uses, [](const Use& use) { return datum_of(use.node); });
  list.items.erase(std::ranges::unique(list.items, {}, &Datum::node).begin(), list.items.end());
  return list;
}

Datum is_model_input(const Value& value, Analyses& /*analyses*/) {
  return datum_of(value.is_required_input() && value.graph->role == GraphRole::main);
}

Datum is_model_output(const Value& value, Analyses& analyses) {
  return datum_of(value.is_output && analyses.get<ModelOutputs>().values.contains(&value));
}

Datum is_external(const Value& value, Analyses& /*analyses*/) {
  const Attribute* const held = constant_node_of(value) ? value.producer->attribute("value") : nullptr;
  const Tensor* const tensor = held ? held->tensor() : value.initializer;
  return datum_of(tensor && tensor->is_external);
}

Datum is_stored(const Value& value, Analyses& /*analyses*/) {
  return value.input && !is_in_file(value) ? unless_in_function(value, false) : datum_of(is_in_file(value));
}

Datum is_computed_from_stored(const Value& value, Analyses& analyses) {
  const auto& dependence = analyses.get<Dependence>();
  if (is_in_file(value) || dependence.is_constant(value)) return datum_of(true);
  return dependence.on_input(value) ? unless_in_function(value, false) : Datum{};
}

Datum is_invariant(const Value& value, Analyses& analyses) {
  const auto& dependence = analyses.get<Dependence>();
  const Truth is_dynamic = varies(inferred(value, analyses).values);
  if (dependence.is_constant(value) || is_dynamic == false) return datum_of(true);
  // An unknown operator may be a plain computation.
  const bool may_differ = value.input || dependence.on_input_data(value) || is_dynamic == true;
  return may_differ && value.is_defined() ? unless_in_function(value, false) : Datum{};
}

Datum is_foldable(const Value& value, Analyses& analyses) {
  const auto& dependence = analyses.get<Dependence>();
  if (is_in_file(value) || dependence.is_constant(value)) return datum_of(true);
  if (dependence.on_input_data(value)) return unless_in_function(value, false);
  if (const Truth is_dynamic = varies(inferred(value, analyses).values)) return datum_of(!*is_dynamic);
  if (value.producer && is_random(*value.producer)) return datum_of(false);
  return !dependence.on_input(value) || analyses.get<FixedInputs>().all ? datum_of(true) : Datum{};
}

Datum is_from_data(const Value& value, Analyses& analyses) {
  return analyses.get<Dependence>().on_input_data(value) ? unless_in_function(value, true) : datum_of(false);
}

}  // namespace onnxlint::conditions::facts
