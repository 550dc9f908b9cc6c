#include "linter/targets/vocabulary.h"

#include <algorithm>
#include <unordered_set>

#include "linter/conditions/facts.h"
#include "linter/model/wording.h"
#include "linter/shapes/inference.h"
#include "linter/targets/type_mask.h"
#include "linter/text/user_error.h"

namespace onnxlint::targets {
namespace {

namespace facts = conditions::facts;
using conditions::Datum;
using conditions::datum_of;
using conditions::Fact;
using Note = conditions::Term::Note;

// A profile calculates in double precision, and takes a dynamic size for unknown.
Datum plain(Datum datum) {
  if (datum.is(Datum::Kind::opaque) || datum.is(Datum::Kind::dynamic)) return {};
  datum.is_single = false;
  datum.number = static_cast<double>(datum.number);
  for (Datum& item : datum.items) item = plain(std::move(item));
  return datum;
}

Fact plain(Fact fact) {
  return [fact = std::move(fact)](const Datum& it, Analyses& analyses) { return plain(fact.of(it, analyses)); };
}

std::vector<const Value*> values_on(std::string_view side, const Node* node, const Model& model) {
  if (node && side != "body_input") {
    const auto values = side == "input" ? node->inputs : node->outputs;
    return {values.begin(), values.end()};
  }
  const Attribute* const body = node ? node->attribute("body") : nullptr;
  const Graph* const inner = body ? body->graph() : nullptr;
  const Graph* const graph = side == "body_input" ? inner : model.graph;
  if (!graph) return {};
  std::vector<const Value*> values;
  for (const ValueInfo& info : side == "output" ? graph->outputs : graph->inputs) {
    if (side != "input" || (info.value && !info.value->is_initializer())) values.push_back(info.value);
  }
  return values;
}

Datum type_name(const Value& value, Analyses& analyses) {
  const Facts& known = analyses.get<Inference>().of(value);
  const TypeMask type = mask_of(known.kind, known.element);
  return type == 0 ? Datum{} : datum_of(type_names(type).front());
}

Datum producer_name(const Value& value, Analyses& analyses) {
  return value.producer ? facts::operator_name(*value.producer, analyses) : datum_of("");
}

Datum consumer_names(const Value& value, Analyses& analyses) {
  constexpr std::size_t most_consumers = 256;  // Each of them may ask for all the others.
  if (value.uses.size() > most_consumers) return {};
  return conditions::list_of(value.uses, [&](const Use& use) { return facts::operator_name(*use.node, analyses); });
}

// Unknown unless all sizes are known to be fixed or free.
Datum free_axes(const Value& value, Analyses& analyses) {
  const Datum shape = facts::shape(value, analyses);
  if (shape.is_missing() || std::ranges::any_of(shape.items, &Datum::is_missing)) return {};
  Datum axes{.kind = Datum::Kind::list};
  for (std::size_t axis = 0; axis < shape.items.size(); ++axis) {
    if (shape.items[axis].is(Datum::Kind::dynamic)) axes.items.push_back(datum_of(axis));
  }
  return axes;
}

Datum input_position(const Value& value, Analyses& /*analyses*/) {
  return value.input ? datum_of(value.input - value.graph->inputs.data()) : Datum::absent();
}

Datum has_unnamed_size(const Value& value, Analyses& /*analyses*/) {
  const Type* const type = value.declared_type();
  if (!type || type->kind != TypeKind::tensor) return datum_of(!type);
  const auto is_unnamed = [](const Dim& dim) { return !dim.is_fixed() && dim.name.empty(); };
  return datum_of(!type->shape || std::ranges::any_of(*type->shape, is_unnamed));
}

Datum bare_operator_name(const Node& node, Analyses& /*analyses*/) { return datum_of(std::string(node.op->type)); }

struct SizeLimiters {
  explicit SizeLimiters(Analyses& analyses) {
    for (const auto& condition : analyses.get<Inference>().conditions()) nodes.insert(condition.node);
  }

  std::unordered_set<const Node*> nodes;
};

Datum limits_sizes(const Node& node, Analyses& analyses) {
  return datum_of(analyses.get<SizeLimiters>().nodes.contains(&node));
}

Datum branch_ranks_differ(const Node& node, Analyses& analyses) {
  std::vector<const Graph*> branches;
  node.for_each_subgraph([&](const Graph& graph) { branches.push_back(&graph); });
  if (!node.is("If") || branches.size() != 2) return datum_of(false);
  const auto& inference = analyses.get<Inference>();
  const auto may_agree = [&](const ValueInfo& first, const ValueInfo& second) {
    const std::optional<std::size_t> a = inference.of(first.value).rank();
    const std::optional<std::size_t> b = inference.of(second.value).rank();
    return !a || !b || a == b;
  };
  return datum_of(!std::ranges::equal(branches[0]->outputs, branches[1]->outputs, may_agree));
}

std::string evidence_text(const Datum& datum) {
  if (datum.is(Datum::Kind::number)) return fmt::format("{:.7g}", static_cast<double>(datum.number));
  if (datum.is(Datum::Kind::text)) return quote(datum.text);
  return datum.is(Datum::Kind::list) ? abridged_list(datum.items, 12, evidence_text) : "?";
}

std::string say_type(const Datum& it, const Datum& /*read*/, Analyses& analyses) {
  return fmt::format("{} is {}", it, analyses.get<Inference>().of(it.value));
}

std::string say_origin(const Datum& it, const Datum& /*read*/, Analyses& /*analyses*/) {
  if (it.value->is_initializer()) return fmt::format("{} is an initializer", it);
  if (it.value->producer) return fmt::format("{} comes from {}", it, *it.value->producer);
  return fmt::format("{} is an input of {}", it, *it.value->graph);
}

std::string say_undeclared(const Datum& it, const Datum& read, Analyses& /*analyses*/) {
  return read.is(Datum::Kind::absent) ? fmt::format("{} declares no shape", it) : "";
}

Note say(std::string_view verb) {
  return [verb](const Datum& it, const Datum& read, Analyses& /*analyses*/) {
    return fmt::format("{} {} {}", it, verb, evidence_text(read));
  };
}

Note say_if_true(std::string_view words) {
  return [words](const Datum& it, const Datum& read, Analyses& /*analyses*/) {
    return read.number == 0 ? "" : fmt::format("{} {}", it, words);
  };
}

}  // namespace

Fact values_named(std::string_view side, std::optional<std::size_t> position) {
  return [side = std::string(side), position](const Datum& it, Analyses& analyses) {
    std::vector<const Value*> values = values_on(side, it.node, analyses.model());
    const auto is_left_out = [&](const Value* value) {
      return !value || analyses.get<Inference>().of(value).is_omitted;
    };
    if (position)
      return datum_of(*position < values.size() && !is_left_out(values[*position]) ? values[*position] : nullptr);
    std::erase_if(values, is_left_out);
    return conditions::list_of(values);
  };
}

conditions::Term Property::term() const {
  conditions::Term term = about(plain(fact));
  term.name = name;
  term.note = [this](const Datum& it, const Datum& read, Analyses& analyses) {
    return it.value && !read.is(Datum::Kind::unknown) ? note(it, read, analyses) : "";
  };
  return term;
}

const Property& find_property(std::string_view name) {
  static const std::vector<Property> properties{
      {"given", facts::is_present, say_type},
      {"type", type_name, say_type},
      {"rank", facts::rank, say_type, true},
      {"shape", facts::shape, say_type, true},
      {"size", facts::size, say_type, true},
      {"value", facts::numbers, say("holds")},
      {"stored", facts::is_stored, say_origin},
      {"constant", facts::is_computed_from_stored, say_origin},
      {"foldable", facts::is_foldable, say_origin},
      {"from_data", facts::is_from_data, say_origin},
      {"dynamic", facts::has_dynamic_shape, say_type, true},
      {"free_axes", free_axes, say_type, true},
      {"unnamed", has_unnamed_size, say_if_true("declares a size without a name, or no shape")},
      {"declared_rank", facts::declared_rank, say_undeclared},
      {"position", input_position, say("is listed among the inputs at the position")},
      {"external", facts::is_external, say_if_true("is stored in an external file")},
      {"used", facts::is_used, say_if_true("is used")},
      {"producer", producer_name, say_origin},
      {"consumers", consumer_names, say("is read by")},
  };
  return find_named("property", name, properties, &Property::name);
}

Fact node_property(std::string_view name) {
  using Named = std::pair<std::string_view, Fact>;
  static const std::vector<Named> properties{
      {"op_type", bare_operator_name}, {"limits_sizes", limits_sizes}, {"branch_ranks_differ", branch_ranks_differ}};
  return find_named("property of a node", name, properties, &Named::first).second;
}

conditions::Term attribute_term(const std::string& name, bool is_given) {
  const Fact content = plain(facts::attribute(name, facts::Tensors::opaque));
  conditions::Term term = about(is_given ? facts::has_attribute(name) : content);
  term.note = [name, content](const Datum& it, const Datum& /*read*/, Analyses& analyses) -> std::string {
    const Datum datum = content.of(it, analyses);
    if (datum.is_missing()) return "";
    return fmt::format("{} is {}{}", quote(name), evidence_text(datum), it.node->attribute(name) ? "" : " by default");
  };
  return term;
}

}  // namespace onnxlint::targets
