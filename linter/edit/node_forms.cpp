#include "linter/edit/node_forms.h"

#include <algorithm>

#include "linter/analysis/implied_attributes.h"
#include "linter/edit/fields.h"
#include "linter/edit/node_edits.h"
#include "linter/load/read_attribute.h"
#include "linter/load/text/wire_writer.h"
#include "linter/ops/custom_operators.h"

namespace onnxlint {
namespace {

using Form = GraphChange::Form;

const CustomDomain* declared_domain(const Form& form, const Model& model) {
  return model.custom_domains ? model.custom_domains->find(form.domain) : nullptr;
}

// The version that the model imports, or else the one that brought the operator's newest form.
std::int64_t version_for(const Form& form, const Graph& graph, const Model& model) {
  const auto own = graph.function ? imported_version(graph.function->opsets, form.domain) : std::nullopt;
  if (const auto imported = own ? own : imported_version(model.opsets, form.domain)) return *imported;
  const std::vector<const Schema*> history = schema_history(form.domain, form.type, declared_domain(form, model));
  return history.empty() ? 1 : history.back()->since;
}

const Schema* schema_for(const Form& form, const Graph& graph, const Model& model) {
  return best_schema({.domain = form.domain,
                      .type = form.type,
                      .opset = version_for(form, graph, model),
                      .custom = declared_domain(form, model)});
}

AttributeType type_for(const NewAttribute& attribute, const Schema* schema) {
  using enum AttributeType;
  if (std::holds_alternative<Operand>(attribute.items)) return tensor;
  const AttributeSpec* const spec = schema ? schema->attribute(attribute.name) : nullptr;
  const AttributeType wanted = spec ? spec->type : undefined;
  const auto* const whole = std::get_if<std::vector<std::int64_t>>(&attribute.items);
  if (std::holds_alternative<std::vector<std::string>>(attribute.items) ||
      (whole && whole->empty() && wanted == strings)) {
    return attribute.is_list ? strings : string;
  }
  if (whole && wanted != real && wanted != reals) return attribute.is_list ? integers : integer;
  return attribute.is_list ? reals : real;
}

std::string encode_new_attribute(const GraphChange& change, const NewAttribute& attribute, const Schema* schema) {
  if (attribute.items.index() == 0) return {};
  const AttributeType type = type_for(attribute, schema);
  const std::uint32_t number = attribute_fields.at(static_cast<std::size_t>(type));
  const bool is_real = type == AttributeType::real || type == AttributeType::reals;
  WireWriter out;
  if (const auto* const integers = std::get_if<std::vector<std::int64_t>>(&attribute.items)) {
    for (const std::int64_t item : *integers) {
      is_real ? out.real(number, static_cast<float>(item)) : out.integer(number, item);
    }
  } else if (const auto* const reals = std::get_if<std::vector<float>>(&attribute.items)) {
    for (const float item : *reals) out.real(number, item);
  } else if (const auto* const strings = std::get_if<std::vector<std::string>>(&attribute.items)) {
    for (const std::string& item : *strings) out.bytes(number, item);
  } else {
    out.bytes(number, encode_tensor("", *change.at(std::get<Operand>(attribute.items)).tensor));
  }
  return encode_attribute(attribute.name, type, out.release());
}

std::string domain_field(const Form& form) {
  return form.domain.empty() ? "" : bytes_field(field::node::domain, form.domain);
}

}  // namespace

std::string encode_form(const GraphChange& change, const Form& form, const Graph& graph, const Model& model) {
  std::string fields = bytes_field(field::node::op_type, form.type);
  const Schema* const schema = schema_for(form, graph, model);
  for (const NewAttribute& attribute : form.attributes) fields += encode_new_attribute(change, attribute, schema);
  return fields + domain_field(form);
}

void edit_form(Edits& edits, const GraphChange& change, const Form& form, const Node& node) {
  const bool keeps_operator = form.type.empty() || (form.type == node.op->type && form.domain == node.op->domain);
  if (!keeps_operator) {
    edits.set(node.place, field::node::op_type, bytes_field(field::node::op_type, form.type));
    edits.set(node.place, field::node::domain, domain_field(form));
    import_domain(edits, form, *node.graph);
  }
  const Schema* const schema = keeps_operator ? best_schema(*node.op) : schema_for(form, *node.graph, edits.model());
  for (const NewAttribute& attribute : form.attributes) {
    remove_attribute(edits, node, attribute.name);
    if (attribute.items.index() != 0) edits.append(node.place, encode_new_attribute(change, attribute, schema));
  }
}

void import_domain(Edits& edits, const Form& form, const Graph& graph) {
  const Model& model = edits.model();
  const auto add_to = [&](Place owner, std::uint32_t number, std::span<const OpsetImport> opsets) {
    if (imported_version(opsets, form.domain)) return;
    const std::string entry = bytes_field(field::opset::domain, form.domain);
    const auto adds_it = [&](const Edit& edit) {
      return edit.target.offset == owner.offset && edit.fields.find(entry) != std::string::npos &&
             edit.fields.front() == bytes_field(number, "").front();
    };
    if (std::ranges::any_of(edits.all(), adds_it)) return;
    edits.append(owner,
                 bytes_field(number, entry + integer_field(field::opset::version, version_for(form, graph, model))));
    // Another fix that needs the import waits for the next pass, in which it is there.
    if (!opsets.empty()) edits.substitute(opsets.front().place, opsets.front().place);
  };
  add_to(edits.root(), field::model::opset_import, model.opsets);
  if (graph.function) add_to(graph.function->place, field::function::opset_import, graph.function->opsets);
}

}  // namespace onnxlint
