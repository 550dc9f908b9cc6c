#include "linter/targets/conditions/leaves.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/analysis/pool_geometry.h"
#include "linter/model/wording.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "linter/targets/type_mask.h"

namespace onnxlint::targets {
namespace {

using Kind = Datum::Kind;

constexpr std::size_t most_consumers = 256;  // Each of them may ask for all the others.
constexpr auto as_number = [](auto number) { return Datum::of(number); };

Datum read_attribute(const Node& node, std::string_view name, Analyses& analyses) {
  const Attribute* attribute = attribute_or_default(node, analyses.get<Definitions>().of(node).schema, name);
  if (!attribute) return Datum::absent();
  if (!attribute->reference.empty()) return {};
  switch (attribute->type) {
    case AttributeType::integer:
      return Datum::of(attribute->integer());
    case AttributeType::real:
      return Datum::of(attribute->real());
    case AttributeType::string:
      return Datum::of_text(attribute->string().value_or(""));
    case AttributeType::integers:
      return Datum::list(attribute->list<std::int64_t>(), as_number);
    case AttributeType::reals:
      return Datum::list(attribute->list<float>(), as_number);
    case AttributeType::strings:
      return Datum::list(attribute->list<std::string_view>(), Datum::of_text);
    default:
      return {};
  }
}

std::vector<const Value*> values_of(std::span<const ValueInfo> declarations) {
  std::vector<const Value*> values;
  values.reserve(declarations.size());
  for (const ValueInfo& declaration : declarations) values.push_back(declaration.value);
  return values;
}

std::vector<const Value*> side_of(Side side, const Node* node, const Model& model) {
  if (side == Side::body_input) {
    const Attribute* body = node ? node->attribute("body") : nullptr;
    return body && body->graph() ? values_of(body->graph()->inputs) : std::vector<const Value*>();
  }
  if (node) {
    const auto values = side == Side::input ? node->inputs : node->outputs;
    return {values.begin(), values.end()};
  }
  if (side == Side::output) return values_of(model.graph->outputs);
  std::vector<const Value*> inputs = values_of(model.graph->inputs);
  std::erase_if(inputs, [](const Value* value) { return !value || value->is_initializer(); });
  return inputs;
}

// The values that a term speaks of: one, which may be null, or all that are given.
std::vector<const Value*> subjects_of(const Term& term, const Node* node, Analyses& analyses) {
  std::vector<const Value*> values = side_of(term.side, node, analyses.model());
  const auto& inference = analyses.get<Inference>();
  std::ranges::replace_if(values, [&](const Value* value) { return inference.of(value).is_omitted; }, nullptr);
  if (term.position) {
    const Value* value = *term.position < values.size() ? values[*term.position] : nullptr;
    for (const std::size_t step : term.upstream)
      value = value && value->producer ? value->producer->input(step) : nullptr;
    return {value};
  }
  std::erase(values, nullptr);
  return values;
}

bool is_stored(const Value& value) {
  return value.is_initializer() || (value.producer && value.producer->is("Constant"));
}

// Dependence does not follow calls: within a function, what comes from a parameter may be anything.
std::optional<bool> unless_in_function(const Value& value, bool answer) {
  return value.graph->function ? std::nullopt : std::optional(answer);
}

std::optional<bool> is_constant(const Value& value, const Dependence& dependence) {
  if (is_stored(value) || dependence.is_constant(value)) return true;
  return dependence.on_input(value) ? unless_in_function(value, false) : std::nullopt;
}

// Whether any of them varies with the inputs.
std::optional<bool> varies(const std::optional<Dims>& sizes) {
  if (!sizes) return std::nullopt;
  if (std::ranges::any_of(*sizes, &Expr::is_symbolic)) return true;
  return std::ranges::all_of(*sizes, &Expr::is_known) ? std::optional(false) : std::nullopt;
}

class FixedInputs {
 public:
  explicit FixedInputs(Analyses& analyses)
      : all_(std::ranges::all_of(analyses.model().graph->inputs, [&](const ValueInfo& input) {
          return varies(analyses.get<Inference>().of(input.value).shape) == false;
        })) {}

  [[nodiscard]] bool all() const { return all_; }

 private:
  bool all_;
};

Datum elements_of(const Value& value, const Inference& inference) {
  if (const auto integers = inference.integers(&value)) return Datum::list(*integers, as_number);
  if (const auto reals = inference.reals(&value)) return Datum::list(*reals, as_number);
  return {};
}

Datum declared_rank(const Value& value) {
  const Type* type = value.declared_type();
  return type && type->shape ? Datum::of(type->shape->size()) : Datum::absent();
}

bool is_external(const Value& value) {
  const Attribute* held =
      value.producer && value.producer->is("Constant") ? value.producer->attribute("value") : nullptr;
  const Tensor* tensor = held ? held->tensor() : value.initializer;
  return tensor && tensor->is_external;
}

Datum read_property(Property property, const Value* subject, Analyses& analyses) {
  if (!subject) return property == Property::given ? Datum::of(false) : Datum::absent();
  const Value& value = *subject;
  const Facts& facts = analyses.get<Inference>().of(value);
  const Shape shape = facts.is_tensor() ? facts.shape : std::nullopt;
  switch (property) {
    case Property::given:
      return Datum::of(true);
    case Property::type: {
      const TypeMask type = mask_of(facts.kind, facts.element);
      return type == 0 ? Datum{} : Datum::of_text(type_names(type).front());
    }
    case Property::rank:
      return Datum::of(facts.rank());
    case Property::shape:
      return shape ? Datum::list(*shape, [](const Expr& size) { return Datum::of(size.number()); }) : Datum{};
    case Property::size:
      return shape ? Datum::of(facts.count().number()) : Datum{};
    case Property::value:
      return elements_of(value, analyses.get<Inference>());
    case Property::stored:
      return Datum::of(value.input && !is_stored(value) ? unless_in_function(value, false) : is_stored(value));
    case Property::constant:
      return Datum::of(is_constant(value, analyses.get<Dependence>()));
    case Property::foldable:
      return Datum::of(is_foldable(value, analyses));
    case Property::from_data:
      return Datum::of(analyses.get<Dependence>().on_input_data(value) ? unless_in_function(value, true) : false);
    case Property::dynamic:
      return Datum::of(varies(shape));
    case Property::declared_rank:
      return declared_rank(value);
    case Property::external:
      return Datum::of(is_external(value));
    case Property::used:
      return Datum::of(value.is_output || !value.uses.empty());
    case Property::producer:
      return Datum::of_text(value.producer ? qualified_name(*value.producer->op) : "");
    case Property::consumers:
      if (value.uses.size() > most_consumers) return {};
      return Datum::list(value.uses, [](const Use& use) { return Datum::of_text(qualified_name(*use.node->op)); });
  }
  return {};
}

std::string text_of(const Datum& datum) {
  constexpr std::size_t most_shown = 12;
  if (datum.is(Kind::number)) return fmt::format("{:.7g}", datum.number);
  if (datum.is(Kind::text)) return quote(datum.text);
  if (!datum.is(Kind::list)) return "?";
  std::vector<std::string> items;
  for (const Datum& item : std::span(datum.items).first(std::min(datum.items.size(), most_shown))) {
    items.push_back(text_of(item));
  }
  return fmt::format("[{}{}]", separated(items, ","), datum.items.size() > most_shown ? ",..." : "");
}

std::string origin_of(const Value& value) {
  if (value.is_initializer()) return fmt::format("{} is an initializer", value);
  if (value.producer) return fmt::format("{} comes from {}", value, *value.producer);
  return fmt::format("{} is an input of {}", value, *value.graph);
}

std::string describe_property(Property property, const Value& value, Analyses& analyses) {
  const Datum datum = read_property(property, &value, analyses);
  if (datum.is(Kind::unknown)) return {};
  switch (property) {
    case Property::value:
      return fmt::format("{} holds {}", value, text_of(datum));
    case Property::stored:
    case Property::constant:
    case Property::foldable:
    case Property::from_data:
    case Property::producer:
      return origin_of(value);
    case Property::declared_rank:
      return datum.is(Kind::absent) ? fmt::format("{} declares no shape", value) : "";
    case Property::external:
      return datum.number == 0 ? "" : fmt::format("{} is stored in an external file", value);
    case Property::used:
      return datum.number == 0 ? "" : fmt::format("{} is used", value);
    case Property::consumers:
      return fmt::format("{} is read by {}", value, text_of(datum));
    default:
      return fmt::format("{} is {}", value, analyses.get<Inference>().of(value));
  }
}

}  // namespace

std::optional<bool> is_foldable(const Value& value, Analyses& analyses) {
  const auto& dependence = analyses.get<Dependence>();
  if (is_stored(value) || dependence.is_constant(value)) return true;
  if (dependence.on_input_data(value)) return unless_in_function(value, false);
  if (const std::optional<bool> is_dynamic = varies(analyses.get<Inference>().of(value).values)) return !*is_dynamic;
  if (value.producer && is_random(*value.producer)) return false;
  return !dependence.on_input(value) || analyses.get<FixedInputs>().all() ? std::optional(true) : std::nullopt;
}

Datum read_leaf(const Term& term, const Node* node, Analyses& analyses) {
  if (term.operation == Operation::count) return Datum::of(subjects_of(term, node, analyses).size());
  if (term.operation == Operation::property) {
    const auto read = [&](const Value* value) { return read_property(term.property, value, analyses); };
    const std::vector<const Value*> subjects = subjects_of(term, node, analyses);
    return term.position ? read(subjects.front()) : Datum::list(subjects, read);
  }
  if (term.operation == Operation::opset) {
    return Datum::of(node ? node->op->opset : imported_version(analyses.model().opsets, ""));
  }
  if (!node) return Datum::absent();
  if (term.operation == Operation::rounds_up) {
    return Datum::of(PoolGeometry(*node, analyses.get<Definitions>(), analyses.get<Inference>()).rounds_up());
  }
  if (term.operation == Operation::attribute) return read_attribute(*node, term.text, analyses);
  const Attribute* given = node->attribute(term.text);
  return given && !given->reference.empty() ? Datum{} : Datum::of(given != nullptr);
}

std::vector<std::string> describe_leaf(const Term& term, const Node* node, Analyses& analyses) {
  std::vector<std::string> notes;
  if (term.operation == Operation::property) {
    for (const Value* value : subjects_of(term, node, analyses)) {
      if (value) notes.push_back(describe_property(term.property, *value, analyses));
    }
  } else if (node && (term.operation == Operation::attribute || term.operation == Operation::given)) {
    const Datum datum = read_attribute(*node, term.text, analyses);
    if (!datum.is(Kind::unknown) && !datum.is(Kind::absent)) {
      notes.push_back(
          fmt::format("{} is {}{}", quote(term.text), text_of(datum), node->attribute(term.text) ? "" : " by default"));
    }
  }
  std::erase(notes, "");
  return notes;
}

}  // namespace onnxlint::targets
