#pragma once

// The model as its file has it, valid or not, and what the analyses know of each part.

#include <onnxlint/cxx/analyses.hpp>
#include <onnxlint/cxx/facts.hpp>
#include <utility>

namespace onnxlint::sdk {

class Graph;
class Node;
struct Placement;
struct Use;

/// Key-value pairs in file order.
using Metadata = std::vector<std::pair<std::string_view, std::string_view>>;

namespace detail {
template <class Owner, class Get>
Metadata metadata_of(const Owner* owner, const Get& get) {
  Metadata entries;
  for (OnnxlintText key{}, value{}; get(owner, entries.size(), &key, &value);) {
    entries.emplace_back(view(key), view(value));
  }
  return entries;
}
}  // namespace detail

/// Numbered as in onnx.proto.
enum class AttributeType : std::int32_t {
  undefined,
  real,
  integer,
  string,
  tensor,
  graph,
  reals,
  integers,
  strings,
  tensors,
  graphs,
  sparse_tensor,
  sparse_tensors,
  type,
  types,
};

/// Each accessor is absent unless the attribute has that type.
class Attribute : public detail::Handle<OnnxlintAttribute> {
 public:
  using Handle::Handle;

  [[nodiscard]] std::string_view name() const { return detail::view(detail::api->attribute_name(raw())); }
  [[nodiscard]] AttributeType type() const { return AttributeType{detail::api->attribute_type(raw())}; }

  [[nodiscard]] std::optional<std::int64_t> integer() const {
    return is_single(AttributeType::integer) ? std::optional(detail::api->attribute_integer(raw(), 0)) : std::nullopt;
  }
  [[nodiscard]] std::optional<float> real() const {
    return is_single(AttributeType::real) ? std::optional(detail::api->attribute_real(raw(), 0)) : std::nullopt;
  }
  [[nodiscard]] std::optional<std::string_view> string() const {
    return is_single(AttributeType::string) ? std::optional(string_at(raw(), 0)) : std::nullopt;
  }
  [[nodiscard]] std::optional<std::vector<std::int64_t>> integers() const {
    return list<std::int64_t>(AttributeType::integers, detail::api->attribute_integer);
  }
  [[nodiscard]] std::optional<std::vector<float>> reals() const {
    return list<float>(AttributeType::reals, detail::api->attribute_real);
  }
  [[nodiscard]] std::optional<std::vector<std::string_view>> strings() const {
    return list<std::string_view>(AttributeType::strings, string_at);
  }
  [[nodiscard]] Tensor tensor(std::size_t index = 0) const {
    return Tensor(detail::api->attribute_tensor(raw(), index));
  }
  [[nodiscard]] Graph graph(std::size_t index = 0) const;

 private:
  static std::string_view string_at(const OnnxlintAttribute* attribute, std::size_t index) {
    return detail::view(detail::api->attribute_string(attribute, index));
  }
  [[nodiscard]] std::size_t count() const { return detail::api->attribute_count(raw()); }
  [[nodiscard]] bool is_single(AttributeType wanted) const { return type() == wanted && count() == 1; }
  template <class Item, class Get>
  [[nodiscard]] std::optional<std::vector<Item>> list(AttributeType wanted, const Get& get) const {
    if (type() != wanted) return std::nullopt;
    return detail::first<Item>(count(), [&](std::size_t index) { return get(raw(), index); });
  }
};

class Value : public detail::Handle<OnnxlintValue> {
 public:
  using Handle::Handle;

  [[nodiscard]] std::string_view name() const { return detail::view(detail::api->value_name(raw())); }
  [[nodiscard]] Graph graph() const;
  [[nodiscard]] Node producer() const;
  /// Those in subgraphs included.
  [[nodiscard]] std::vector<Use> uses() const;
  [[nodiscard]] Tensor initializer() const { return Tensor(detail::api->value_initializer(raw())); }
  [[nodiscard]] bool is_input() const { return has(ONNXLINT_VALUE_IS_INPUT); }
  [[nodiscard]] bool is_output() const { return has(ONNXLINT_VALUE_IS_OUTPUT); }
  [[nodiscard]] bool is_initializer() const { return has(ONNXLINT_VALUE_IS_INITIALIZER); }

  /// Its type, symbolic shape and constant elements.
  [[nodiscard]] Facts facts() const { return Facts(detail::api->value_facts(detail::current, raw())); }
  [[nodiscard]] bool is_live() const { return has(ONNXLINT_VALUE_IS_LIVE); }
  /// Certainly the same on every run.
  [[nodiscard]] bool is_constant() const { return has(ONNXLINT_VALUE_IS_CONSTANT); }
  /// Whether the elements or the shape of an input may change it.
  [[nodiscard]] bool varies_with_inputs() const { return has(ONNXLINT_VALUE_VARIES_WITH_INPUTS); }
  /// Whether the elements of an input may.
  [[nodiscard]] bool varies_with_data() const { return has(ONNXLINT_VALUE_VARIES_WITH_DATA); }

  /// What it can hold, given what the contract and any measurements say of the inputs. Only in a rule.
  [[nodiscard]] ValueRange range() const { return detail::range_of(raw()); }
  /// What has become of a dynamic dimension of the inputs in it; by default, of the batch. Only in a rule.
  [[nodiscard]] Placement placement(std::string_view dimension = {}) const;

 private:
  [[nodiscard]] bool has(int trait) const { return detail::api->value_has(detail::current, raw(), trait); }
};

class Node : public detail::Handle<OnnxlintNode> {
 public:
  using Handle::Handle;

  [[nodiscard]] std::string_view name() const { return detail::view(detail::api->node_name(raw())); }
  [[nodiscard]] std::string_view op_type() const { return detail::view(detail::api->node_op_type(raw())); }
  /// Empty for the default domain.
  [[nodiscard]] std::string_view domain() const { return detail::view(detail::api->node_domain(raw())); }
  /// Whether this is the given operator of the default domain.
  [[nodiscard]] bool is(std::string_view type) const { return op_type() == type && domain().empty(); }
  /// The imported version of its domain; 0 if there is none.
  [[nodiscard]] std::int64_t opset() const { return detail::api->node_opset(raw()); }
  /// The opset that introduced the form of the operator that applies; 0 if there is no schema.
  [[nodiscard]] std::int64_t version() const { return detail::api->node_version(detail::current, raw()); }
  [[nodiscard]] Graph graph() const;
  [[nodiscard]] Metadata metadata() const { return detail::metadata_of(raw(), detail::api->node_metadata); }

  // One that is left out is absent.
  [[nodiscard]] Value input(std::size_t index) const { return value(ONNXLINT_INPUTS, index); }
  [[nodiscard]] Value output(std::size_t index) const { return value(ONNXLINT_OUTPUTS, index); }
  [[nodiscard]] std::vector<Value> inputs() const { return values(ONNXLINT_INPUTS); }
  [[nodiscard]] std::vector<Value> outputs() const { return values(ONNXLINT_OUTPUTS); }
  /// The outer values that its subgraphs read.
  [[nodiscard]] std::vector<Value> captures() const { return values(ONNXLINT_CAPTURES); }

  /// Its own or else the schema's default. Absent too if it depends on the caller of a function.
  [[nodiscard]] Attribute attribute(std::string_view called) const {
    return Attribute(detail::api->node_attribute(detail::current, raw(), detail::raw(called)));
  }
  /// That, or else what follows from the inputs, as `kernel_shape` does from the weights. The next four read this.
  [[nodiscard]] Attribute implied_attribute(std::string_view called) const {
    if (const Attribute stated = attribute(called)) return stated;
    return Attribute(detail::api->node_implied_attribute(detail::current, raw(), detail::raw(called)));
  }
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view called) const {
    return implied_attribute(called).integer();
  }
  [[nodiscard]] std::optional<float> real(std::string_view called) const { return implied_attribute(called).real(); }
  [[nodiscard]] std::optional<std::string_view> string(std::string_view called) const {
    return implied_attribute(called).string();
  }
  [[nodiscard]] std::optional<std::vector<std::int64_t>> integers(std::string_view called) const {
    return implied_attribute(called).integers();
  }
  /// Only those that the node itself has.
  [[nodiscard]] std::vector<Attribute> given_attributes() const {
    return detail::until_null<Attribute>([&](std::size_t at) { return detail::api->node_given_attribute(raw(), at); });
  }

  /// Whether it reaches an output of its graph.
  [[nodiscard]] bool is_live() const { return has(ONNXLINT_NODE_IS_LIVE); }
  /// Whether it is live, and in code that is known to run at inference.
  [[nodiscard]] bool affects_results() const { return has(ONNXLINT_NODE_AFFECTS_RESULTS); }
  [[nodiscard]] bool calls_function() const { return has(ONNXLINT_NODE_CALLS_FUNCTION); }

  /// Whether its operator does that kind of work, such as `elementwise`. A name that is no trait's fails the rule.
  [[nodiscard]] bool has_trait(std::string_view trait) const {
    return detail::api->node_has_trait(detail::current, raw(), detail::raw(trait));
  }
  /// The sizes that the user gives apply too. Only in a rule.
  [[nodiscard]] CallCost cost(const NamedSizes& sizes = {}) const {
    return *this ? detail::cost_of(raw(), sizes) : CallCost();
  }

 private:
  [[nodiscard]] bool has(int trait) const { return detail::api->node_has(detail::current, raw(), trait); }
  [[nodiscard]] Value value(int list, std::size_t at) const { return Value(detail::api->node_value(raw(), list, at)); }
  [[nodiscard]] std::vector<Value> values(int list) const {
    return detail::first<Value>(detail::api->node_value_count(raw(), list),
                                [&](std::size_t at) { return value(list, at); });
  }
};

struct Use {
  Node node;
  std::size_t input = 0;
};

struct Placement {
  Positions state = Positions::unknown;
  std::optional<std::size_t> axis;  ///< If they are apart.
  Node origin;                      ///< If they are mixed: the node that did it.
};

enum class GraphRole : std::int32_t { main = ONNXLINT_MAIN_GRAPH, subgraph, function_body, training };

class Graph : public detail::Handle<OnnxlintGraph> {
 public:
  using Handle::Handle;

  [[nodiscard]] std::string_view name() const { return detail::view(detail::api->graph_name(raw())); }
  [[nodiscard]] GraphRole role() const { return GraphRole{detail::api->graph_role(raw())}; }
  /// The node that holds this subgraph.
  [[nodiscard]] Node owner() const { return Node(detail::api->graph_owner(raw())); }
  /// In file order.
  [[nodiscard]] std::vector<Node> nodes() const {
    return detail::first<Node>(detail::api->graph_node_count(raw()),
                               [&](std::size_t at) { return detail::api->graph_node(raw(), at); });
  }
  [[nodiscard]] std::vector<Value> inputs() const { return list_of(ONNXLINT_INPUTS); }
  [[nodiscard]] std::vector<Value> outputs() const { return list_of(ONNXLINT_OUTPUTS); }
  /// Its inputs, initializers and node outputs.
  [[nodiscard]] std::vector<Value> values() const { return list_of(ONNXLINT_ALL_VALUES); }

 private:
  [[nodiscard]] std::vector<Value> list_of(int list) const {
    return detail::first<Value>(detail::api->graph_value_count(raw(), list),
                                [&](std::size_t at) { return detail::api->graph_value(raw(), list, at); });
  }
};

struct OpsetImport {
  std::string_view domain;  ///< Empty for the default domain.
  std::int64_t version = 0;
};

class Model : public detail::Handle<OnnxlintModel> {
 public:
  using Handle::Handle;

  [[nodiscard]] std::int64_t ir_version() const { return detail::api->model_ir_version(raw()); }
  [[nodiscard]] std::string_view producer_name() const { return text(ONNXLINT_MODEL_PRODUCER_NAME); }
  [[nodiscard]] std::string_view producer_version() const { return text(ONNXLINT_MODEL_PRODUCER_VERSION); }
  [[nodiscard]] std::string_view domain() const { return text(ONNXLINT_MODEL_DOMAIN); }
  [[nodiscard]] std::string_view doc() const { return text(ONNXLINT_MODEL_DOC); }
  /// Empty for standard input.
  [[nodiscard]] std::string_view path() const { return text(ONNXLINT_MODEL_PATH); }
  [[nodiscard]] Metadata metadata() const { return detail::metadata_of(raw(), detail::api->model_metadata); }
  [[nodiscard]] std::vector<OpsetImport> opsets() const {
    std::vector<OpsetImport> imports;
    std::int64_t version = 0;
    for (OnnxlintText name{}; detail::api->model_opset(raw(), imports.size(), &name, &version);) {
      imports.push_back({detail::view(name), version});
    }
    return imports;
  }

  [[nodiscard]] Graph graph() const { return Graph(detail::api->model_main_graph(raw())); }
  /// The main graph, subgraphs, function bodies and training graphs.
  [[nodiscard]] std::vector<Graph> graphs() const {
    return detail::first<Graph>(detail::api->model_graph_count(raw()),
                                [&](std::size_t at) { return detail::api->model_graph(raw(), at); });
  }

  // Only in a rule.
  [[nodiscard]] static std::vector<InputDimension> dimensions() { return detail::dimensions(); }
  /// The sizes that the user gives apply too.
  [[nodiscard]] static CallCost cost(const NamedSizes& sizes = {}) { return detail::cost_of(nullptr, sizes); }
  /// Whether the samples stay `apart` in all outputs.
  [[nodiscard]] static Positions batching() { return Positions{detail::api->batching(detail::current)}; }

 private:
  [[nodiscard]] std::string_view text(int field) const { return detail::view(detail::api->model_text(raw(), field)); }
};

inline Graph Attribute::graph(std::size_t index) const { return Graph(detail::api->attribute_graph(raw(), index)); }
inline Graph Node::graph() const { return Graph(detail::api->node_graph(raw())); }
inline Graph Value::graph() const { return Graph(detail::api->value_graph(raw())); }
inline Node Value::producer() const { return Node(detail::api->value_producer(raw())); }

inline Placement Value::placement(std::string_view dimension) const {
  std::size_t axis = 0;
  const OnnxlintNode* origin = nullptr;
  const Positions state{detail::api->value_placement(detail::current, raw(), detail::raw(dimension), &axis, &origin)};
  return {state, state == Positions::apart ? std::optional(axis) : std::nullopt, Node(origin)};
}

inline std::vector<Use> Value::uses() const {
  std::vector<Use> found;
  std::size_t input = 0;
  while (const OnnxlintNode* node = detail::api->value_use(raw(), found.size(), &input)) {
    found.push_back({Node(node), input});
  }
  return found;
}

// With these, `{}` gives the phrases of built-in rules: "`x`", "`Relu` node `act`", "the main graph".

inline std::string format_as(const Value& value) {
  return detail::copy(detail::api->value_phrase(detail::current, value.raw()));
}
inline std::string format_as(const Node& node) {
  return detail::copy(detail::api->node_phrase(detail::current, node.raw()));
}
inline std::string format_as(const Graph& graph) {
  return detail::copy(detail::api->graph_phrase(detail::current, graph.raw()));
}

}  // namespace onnxlint::sdk
