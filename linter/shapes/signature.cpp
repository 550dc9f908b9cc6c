#include "linter/shapes/signature.h"

#include <algorithm>
#include <limits>

#include "linter/model/wording.h"
#include "linter/ops/definition.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

struct Misfit {
  Fault fault;
  bool is_omission = false;  // Something is missing, rather than there in another form.
  std::string_view attribute;
};

using Misfits = std::vector<Misfit>;

std::string expected_count(const Parameters& parameters) {
  if (parameters.at_least == parameters.at_most) return std::to_string(parameters.at_least);
  if (parameters.at_most >= std::numeric_limits<int>::max()) return fmt::format("at least {}", parameters.at_least);
  return fmt::format("{} to {}", parameters.at_least, parameters.at_most);
}

std::string roster(const Parameters& parameters, std::string_view side) {
  const std::vector<std::string> names = mapped(parameters.list, [](const Parameter& parameter) {
    return quote(parameter.name) + (parameter.presence == Presence::optional ? " (optional)" : "");
  });
  return names.empty() ? fmt::format("remove its {}s", side)
                       : fmt::format("give it these {}s, in this order: {}", side, listed(names, "and", 12));
}

void check_side(const Node& node, const Schema& schema, std::span<const Value* const> values,
                const Parameters& parameters, std::string_view side, Misfits& misfits) {
  const auto add = [&](std::string message, bool is_omission) {
    misfits.push_back(
        {Fault(FaultKind::arity, node, std::move(message)).help("{}", roster(parameters, side)), is_omission});
  };
  if (values.size() < parameters.at_least || values.size() > parameters.at_most) {
    add(fmt::format("{} has {}, but {} the operator takes {}", node, count_of(values.size(), side),
                    schema_scope(node, schema), expected_count(parameters)),
        values.size() < parameters.at_least);
    return;
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i]) continue;
    const Parameter& parameter = *parameters.at(i);
    // Control flow may ignore one of its results, and Scan-8's lengths come before its variadic inputs.
    const bool may_be_empty = parameter.presence == Presence::optional ||
                              (parameter.presence == Presence::variadic && !parameter.type_variable);
    if (may_be_empty) continue;
    add(fmt::format("{} leaves its {} {} empty, which {} is required", node, side, quote(parameter.name),
                    schema_scope(node, schema)),
        true);
  }
}

Fault unknown_attribute(const Node& node, const Attribute& attribute, const Schema& schema) {
  const std::vector<std::string_view> names = mapped(schema.attributes, &AttributeSpec::name);
  Fault fault(FaultKind::attribute, node,
              fmt::format("{} has an attribute {}, which the operator does not have {}", node, quote(attribute.name),
                          schema_scope(node, schema)));
  if (const auto nearest = nearest_name(attribute.name, names)) {
    return std::move(fault).help("did you mean {}?", quote(*nearest));
  }
  return std::move(fault).help("remove it; the operator's attributes are: {}",
                               names.empty() ? "none" : listed(mapped(names, quote), "and", 12));
}

bool lacks_its_message(const Attribute& attribute) {
  using enum AttributeType;
  const AttributeType kind = attribute.type;
  return (kind == tensor || kind == graph || kind == sparse_tensor || kind == type) && !attribute.fills(kind) &&
         attribute.reference.empty();
}

// `invalid-attribute` reports attributes that are malformed whatever the operator.
void check_attributes(const Node& node, std::span<const Attribute> attributes, const Schema& schema, Misfits& misfits) {
  for (const Attribute& attribute : attributes) {
    const AttributeSpec* spec = schema.attribute(attribute.name);
    if (!spec) {
      if (schema.takes_any_attribute || attribute.name.starts_with("__") || attribute.name.empty()) continue;
      misfits.push_back({unknown_attribute(node, attribute, schema), false, attribute.name});
    } else if (attribute.type != spec->type && attribute.type != AttributeType::undefined) {
      misfits.push_back({Fault(FaultKind::attribute, node,
                               fmt::format("attribute {} of {} has type {}, but must have type {}",
                                           quote(attribute.name), node, attribute.type, spec->type))
                             .help("store it as {}; `onnx.helper.make_node` takes the type from the Python value, so "
                                   "write 1.0 for a float and [1] for a list",
                                   spec->type)});
    } else if (lacks_its_message(attribute)) {
      misfits.push_back({Fault(FaultKind::attribute, node,
                               fmt::format("attribute {} of {} holds no {}", quote(attribute.name), node, spec->type))
                             .help("give it a value"),
                         true});
    }
  }
  for (const AttributeSpec& spec : schema.attributes) {
    if (!spec.required || std::ranges::find(attributes, spec.name, &Attribute::name) != attributes.end()) continue;
    misfits.push_back(
        {Fault(FaultKind::attribute, node, fmt::format("{} lacks its required attribute {}", node, quote(spec.name)))
             .help("set {}, of type {}", quote(spec.name), spec.type),
         true});
  }
}

Misfits find_misfits(const Node& node, std::span<const Attribute> attributes, const Schema& schema) {
  Misfits misfits;
  check_side(node, schema, node.inputs, schema.inputs, "input", misfits);
  check_side(node, schema, node.outputs, schema.outputs, "output", misfits);
  check_attributes(node, attributes, schema, misfits);
  return misfits;
}

// That an old version needed less says nothing: the missing part was more likely just forgotten.
std::optional<Fault> explain_by_opset(const Node& node, std::span<const Attribute> attributes, const Schema& schema,
                                      const Misfits& misfits) {
  const auto telling = std::ranges::find(misfits, false, &Misfit::is_omission);
  std::vector<const Schema*> fitting;
  for (const Schema* other : schema_history(schema.domain, schema.name, schema.custom)) {
    const bool is_plausible = !other->deprecated && (telling != misfits.end() || other->since > schema.since);
    if (is_plausible && find_misfits(node, attributes, *other).empty()) fitting.push_back(other);
  }
  if (fitting.empty()) return std::nullopt;

  const auto named = std::ranges::find_if(misfits, [](const Misfit& misfit) { return !misfit.attribute.empty(); });
  const Misfit& cause = named != misfits.end() ? *named : *(telling != misfits.end() ? telling : misfits.begin());
  Fault fault = Fault(FaultKind::opset, node, cause.fault.message)
                    .note("this form of {} belongs to {}", *node.op, opsets_text(fitting));
  const bool became_input =
      std::ranges::find(schema.inputs.list, cause.attribute, &Parameter::name) != schema.inputs.list.end();
  if (became_input) {
    return std::move(fault).help("pass {} as an input, or {}", quote(cause.attribute), opset_advice(fitting));
  }
  return std::move(fault).help("{}", opset_advice(fitting));
}

}  // namespace

std::optional<Fault> check_connected(const Node& node) {
  if (!node.inputs.empty() || !node.outputs.empty()) return std::nullopt;
  // ONNX Runtime drops such a node from the main graph.
  return Fault(FaultKind::arity, node, fmt::format("{} has neither inputs nor outputs", node))
      .help("remove the node, or connect it")
      .tolerated(node.graph->role == GraphRole::main && !node.is("Constant"));
}

bool is_malformed(const Attribute& attribute) {
  return attribute.name.empty() || attribute.type == AttributeType::undefined ||
         (attribute.filled != 0 && attribute.filled != 1U << static_cast<unsigned>(attribute.type));
}

std::string schema_scope(const Node& node, const Schema& schema) {
  return is_runtime_schema(schema) ? "in ONNX Runtime" : fmt::format("at opset {}", node.op->opset.value_or(0));
}

std::string opset_advice(const std::vector<const Schema*>& versions) {
  return fmt::format("export again at {}; changing the opset number by hand does not convert the nodes",
                     opsets_text(versions));
}

std::vector<Fault> check_signature(const Node& node, std::span<const Attribute> attributes, const Schema& schema) {
  const Misfits misfits = find_misfits(node, attributes, schema);
  if (misfits.empty()) return {};
  const std::optional<Fault> wrong_opset = explain_by_opset(node, attributes, schema, misfits);
  std::vector<Fault> faults = wrong_opset ? std::vector{*wrong_opset} : mapped(misfits, &Misfit::fault);
  // ONNX Runtime turns a Constant into an initializer before it checks anything, but checks a subgraph with its node.
  const bool is_initializer =
      node.is("Constant") && node.outputs.size() == 1 && node.graph->role != GraphRole::subgraph;
  // Nor does it check the experiments that ONNX has removed.
  if (is_initializer || (is_runtime_schema(schema) && definition_of(*node.op).standing == Standing::withdrawn)) {
    for (Fault& fault : faults) fault.is_certain = false;
  }
  return faults;
}

}  // namespace onnxlint
