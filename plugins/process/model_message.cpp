#include "plugins/process/model_message.h"

#include <array>
#include <map>
#include <unordered_map>

#include "linter/analysis/execution.h"
#include "linter/analysis/implied_attributes.h"
#include "linter/model/wording.h"
#include "linter/shapes/call.h"
#include "linter/sizes/formula.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "plugins/knowledge.h"
#include "plugins/process/request.h"

namespace onnxlint::plugins::protocol {
namespace {

// What is empty, false or unknown is left out.
class ModelWriter {
 public:
  ModelWriter(JsonWriter& json, Analyses& analyses, const ModelMessage& parts)
      : json_(json), analyses_(analyses), model_(analyses.model()), parts_(parts) {
    for (const Tensor* tensor : parts.tensors) tensor_numbers_.emplace(tensor, tensor_numbers_.size());
  }

  void write_model() {
    member("path", model_.file_path);
    member("ir_version", model_.ir_version);
    member("producer_name", model_.producer_name);
    member("producer_version", model_.producer_version);
    member("domain", model_.domain);
    member("model_version", model_.model_version);
    member("doc", model_.doc);
    member("metadata", model_.metadata);
    member("graph", model_.graph);
    json_.key("opsets").object([&] {
      for (const OpsetImport& opset : model_.opsets) {
        key(opset.domain);
        item(opset.version);
      }
    });
    table("operators", model_.operators);
    table("graphs", model_.graphs);
    table("nodes", parts_.nodes);
    table("values", parts_.values);
    table("tensors", parts_.tensors);
    list("traits", trait_names());
    write_formulas();
  }

 private:
  template <class Part>
  void table(std::string_view name, const std::vector<const Part*>& parts) {
    json_.key(name).objects(Layout::compact, parts, [&](const Part* part) { describe(*part); });
  }

  void describe(const Operator& op) {
    const Definition& definition = analyses_.get<Definitions>().of(op);
    member("type", op.type);
    member("domain", op.domain);
    member("overload", op.overload);
    member("opset", op.opset);
    if (definition.standing == Standing::local_function) member("body", op.function->body);
    list("traits", trait_names(op));
    if (definition.schema) member("version", definition.schema->since);
    const Schema* const schema = best_schema(definition);
    if (!schema) return;
    json_.key("defaults").object([&] {
      for (const AttributeSpec& spec : schema->attributes) {
        if (spec.default_value) attribute(spec.name, *spec.default_value);
      }
    });
  }

  void describe(const Graph& graph) {
    static constexpr auto roles = std::to_array<std::string_view>({"main", "subgraph", "function", "training"});
    member("name", graph.name);
    member("role", roles.at(static_cast<std::size_t>(graph.role)));
    member("path", graph.path());
    member("phrase", in_words(graph));
    member("owner", graph.owner);
    member("doc", graph.doc);
    member("metadata", graph.metadata);
    list("inputs", graph.inputs, &ValueInfo::value);
    list("outputs", graph.outputs, &ValueInfo::value);
    list("nodes", graph.nodes, [](const Node& node) { return &node; });
    list("values", graph.values);
  }

  void describe(const Node& node) {
    member("name", node.name);
    json_.key("operator").number(node.op->id);
    member("graph", node.graph);
    list("inputs", node.inputs);
    list("outputs", node.outputs);
    member("doc", node.doc());
    member("metadata", node.metadata());
    flag("dead", !analyses_.get<Liveness>().is_live(node));
    flag("idle", !analyses_.get<Execution>().affects_results(node));
    attributes("attributes", node.attributes);
    const Schema* const schema = best_schema(analyses_.get<Definitions>().of(node));
    if (!schema) return;
    std::vector<Attribute> implied;
    for (const AttributeSpec& spec : schema->attributes) {
      if (spec.default_value || node.attribute(spec.name)) continue;
      if (const Attribute* const found = analyses_.get<ImpliedAttributes>().find(node, spec.name))
        implied.push_back(*found);
    }
    attributes("implied", implied);
  }

  void attributes(std::string_view name, std::span<const Attribute> all) {
    if (all.empty()) return;
    json_.key(name).object([&] {
      for (const Attribute& each : all) attribute(each.name, each);
    });
  }

  void describe(const Value& value) {
    member("name", value.name);
    member("graph", value.graph);
    member("producer", value.producer);
    list("consumers", value.uses, &Use::node);
    flag("input", value.is_required_input());
    flag("output", value.is_output);
    flag("initializer", value.is_initializer());
    flag("constant", analyses_.get<Dependence>().is_constant(value));
    flag("dead", !analyses_.get<Liveness>().is_live(value));

    const Facts& facts = analyses_.get<Inference>().of(value);
    if (facts.is_tensor() && is_known(facts.element)) member("element_type", in_words(facts.element));
    if (!facts.is_tensor() && facts.kind != TypeKind::unknown) member("container", type_text(facts));
    if (facts.rank()) array("shape", *facts.shape);
    // An initializer that a caller may override has data, but no certain elements.
    member("tensor", value.initializer ? value.initializer : facts.constant);
    if (!is_float(facts.element)) {
      if (facts.values) array("elements", *facts.values);
    } else if (const auto reals = Call::is_small(facts.count()) ? known_floats(value, analyses_) : std::nullopt) {
      facts.element == ElementType::float64
          ? array("elements", *reals)
          : array("elements", *reals, [](double real) { return static_cast<float>(real); });
    }
  }

  // Each in postfix order, with the dimensions by their positions.
  void write_formulas() {
    SizeNames names;
    std::size_t count = 0;
    array("dimensions", analyses_.get<Inference>().results().input_symbols, [&](const InputSymbol& input) {
      names.add(in_words(input.symbol), Formula::of_axis(count++));
      return in_words(input.symbol);
    });
    constexpr auto signs = std::to_array<std::string_view>({"", "$", "+", "-", "*", "//", "min", "max"});
    json_.key("formulas").object([&] {
      for (const auto& [text, size] : sizes_) {
        key(text);
        json_.array([&] {
          for (const auto& [operation, number] : names.formula_of(size).steps) {
            if (operation <= Formula::Operation::axis) item(number);
            if (operation != Formula::Operation::number) item(signs.at(static_cast<std::size_t>(operation)));
          }
        });
      }
    });
  }

  void describe(const Tensor& tensor) {
    member("name", tensor.name);
    member("element_type", in_words(tensor.type));
    array("shape", tensor.dims);
    json_.key("stored_size").number(tensor.stored_size());
    flag("external", tensor.is_external);
  }

  void attribute(std::string_view name, const Attribute& held) {
    key(name);
    json_.object([&] {
      member("type", in_words(held.type));
      member("reference", held.reference);
      if (held.reference.empty()) attribute_value(held);
    });
  }

  void attribute_value(const Attribute& held) {
    using enum AttributeType;
    write_plain_value(json_, held);
    if (held.type == tensor) member("value", held.tensor());
    if (held.type == graph) member("value", held.graph());
    if (held.type == graphs) array("value", held.graphs());
    if (held.type == tensors) array("value", held.list<Tensor>(), [](const Tensor& each) { return &each; });
  }

  void item(std::string_view text) { json_.string(valid_utf8(text)); }
  void item(std::int64_t integer) { json_.number(integer); }
  void item(std::floating_point auto real) { write_real(json_, real); }

  void item(const Expr& size) {
    if (size.is_symbolic() && size.is_explicit()) {
      item(sizes_.emplace(in_words(size), size).first->first);
    } else {
      json_.literal(size.number() ? in_words(size) : "null");
    }
  }

  void item(const Metadata& metadata) {
    json_.object([&] {
      for (const auto& [name, text] : metadata.entries) {
        key(name);
        item(text);
      }
    });
  }

  void item(const Tensor* tensor) {
    const auto found = tensor_numbers_.find(tensor);
    json_.literal(found == tensor_numbers_.end() ? "null" : std::to_string(found->second));
  }

  template <class Part>
    requires requires(Part part) { part.id; }
  void item(const Part* part) {
    json_.literal(part ? std::to_string(part->id) : "null");
  }

  void key(std::string_view name) { json_.key(valid_utf8(name)); }

  template <class Item>
  void member(std::string_view name, const Item& value) {
    if constexpr (requires { value.has_value(); }) {
      if (value) member(name, *value);
    } else {
      if (is_blank(value)) return;
      json_.key(name);
      item(value);
    }
  }

  template <class Item>
  static bool is_blank(const Item& value) {
    if constexpr (std::is_pointer_v<Item>) return value == nullptr;
    if constexpr (std::is_same_v<Item, Metadata>) return value.entries.empty();
    if constexpr (requires { value.empty(); }) return value.empty();
    return false;
  }

  void flag(std::string_view name, bool is_set) {
    if (is_set) json_.key(name).boolean(true);
  }

  template <class Items, class Project = std::identity>
  void array(std::string_view name, const Items& items, Project project = {}) {
    json_.key(name).array([&] {
      for (const auto& each : items) item(std::invoke(project, each));
    });
  }

  template <class Items, class Project = std::identity>
  void list(std::string_view name, const Items& items, Project project = {}) {
    if (!items.empty()) array(name, items, project);
  }

  JsonWriter& json_;
  Analyses& analyses_;
  const Model& model_;
  const ModelMessage& parts_;
  std::unordered_map<const Tensor*, std::size_t> tensor_numbers_;
  std::map<std::string, Expr> sizes_;  // The expressions that have been written.
};

}  // namespace

ModelMessage::ModelMessage(Analyses& analyses)
    : nodes(analyses.model().node_count), values(analyses.model().value_count) {
  for (const Graph* graph : analyses.model().graphs) {
    for (const Node& node : graph->nodes) nodes[node.id] = &node;
    for (const Value* value : graph->values) values[value->id] = value;
  }
  for_each_tensor(analyses.model(),
                  [&](const Tensor& tensor, const Graph&, const Node*) { tensors.push_back(&tensor); });
  line = std::make_shared<const std::string>(
      request("model", [&](JsonWriter& json) { ModelWriter(json, analyses, *this).write_model(); }));
}

}  // namespace onnxlint::plugins::protocol
