#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "linter/model/attribute.h"
#include "linter/model/place.h"
#include "linter/model/tensor.h"
#include "linter/model/type.h"

namespace onnxlint {

struct CustomDomain;
struct Function;
struct Node;
struct Value;

/// An entry in a graph's inputs, outputs or `value_info`.
struct ValueInfo {
  std::string_view name;
  const Type* type = nullptr;
  const Value* value = nullptr;  ///< Null only for a `value_info` entry that names nothing.
  Metadata metadata;
  Place place;
};

struct Use {
  const Node* node = nullptr;
  std::uint32_t input = 0;
};

/// One definition of a name. A name that is read but never defined gets a value too, so nothing dangles.
struct Value {
  /// What few values have. It lies apart, since a million values are read again and again.
  struct Extras {
    const SparseTensor* sparse_initializer = nullptr;
    const Value* redefines = nullptr;
    const Value* shadows = nullptr;
  };
  static const Extras no_extras;

  std::string_view name;
  const Graph* graph = nullptr;
  const Node* producer = nullptr;
  const ValueInfo* input = nullptr;     ///< Its entry among its graph's inputs.
  const ValueInfo* declared = nullptr;  ///< Its input, output or `value_info` entry, preferred in that order.
  const Tensor* initializer = nullptr;
  const Extras* extras = &no_extras;
  std::span<const Use> uses;  ///< Nodes in subgraphs included.
  std::uint32_t id = 0;       ///< Dense over the model: analyses index their tables by it.
  bool is_output = false;     ///< Listed as an output of its graph or of a subgraph.
  bool is_redefined = false;

  [[nodiscard]] const SparseTensor* sparse_initializer() const { return extras->sparse_initializer; }
  /// The first definition of this name in the same graph, which has all the uses.
  [[nodiscard]] const Value* redefines() const { return extras->redefines; }
  /// The value of this name in an enclosing graph.
  [[nodiscard]] const Value* shadows() const { return extras->shadows; }
  [[nodiscard]] bool is_initializer() const { return initializer || sparse_initializer(); }
  /// An input that the caller must supply.
  [[nodiscard]] bool is_required_input() const { return input && !is_initializer(); }
  [[nodiscard]] bool is_defined() const { return producer || input || is_initializer(); }
  [[nodiscard]] const Type* declared_type() const { return declared ? declared->type : nullptr; }
  /// Where it is defined.
  [[nodiscard]] Place place() const;
};

inline constexpr Value::Extras Value::no_extras{};

/// What a node calls, shared by all nodes that call the same thing under the same opset imports.
struct Operator {
  std::string_view domain;  ///< Empty for the default domain, however it was spelled.
  std::string_view type;
  std::string_view overload;
  std::optional<std::int64_t> opset;     ///< The imported version of the domain.
  const Function* function = nullptr;    ///< The model's own function of this name.
  const CustomDomain* custom = nullptr;  ///< Its domain, if a plugin declares that.
  std::uint32_t id = 0;
  bool spells_default_domain = false;  ///< Written as `ai.onnx`.
  /// Where linter/ops/traits.h remembers its answers.
  mutable std::optional<std::uint16_t> row;
  mutable std::uint64_t traits = 0;
};

struct Node {
  /// What is seldom there or seldom read.
  struct Extras {
    std::span<const Value* const> captures;
    std::string_view doc;
    Metadata metadata;
  };
  static const Extras no_extras;

  std::string_view name;
  const Operator* op = nullptr;
  const Graph* graph = nullptr;
  std::span<const Value* const> inputs;   ///< Null where an optional one is left out.
  std::span<const Value* const> outputs;  ///< Likewise.
  std::span<const Attribute> attributes;
  const Extras* extras = &no_extras;
  Place place;
  std::uint32_t id = 0;  ///< Dense over the model, and rising in file order within a graph.
  bool has_subgraphs = false;

  /// The outer values that its subgraphs read, at any depth.
  [[nodiscard]] std::span<const Value* const> captures() const {
    return has_subgraphs ? extras->captures : std::span<const Value* const>();
  }
  [[nodiscard]] std::string_view doc() const { return extras->doc; }
  [[nodiscard]] const Metadata& metadata() const { return extras->metadata; }

  /// Whether this is the given operator of the default domain.
  [[nodiscard]] bool is(std::string_view type) const { return op->type == type && op->domain.empty(); }
  [[nodiscard]] const Value* input(std::size_t index) const { return index < inputs.size() ? inputs[index] : nullptr; }
  [[nodiscard]] const Value* output(std::size_t index) const {
    return index < outputs.size() ? outputs[index] : nullptr;
  }
  [[nodiscard]] const Value* first_output() const {
    for (const Value* value : outputs) {
      if (value) return value;
    }
    return nullptr;
  }
  [[nodiscard]] const Attribute* attribute(std::string_view attribute_name) const;
  /// Its name or, lacking one, that of its first output: something that outlives a reordering.
  [[nodiscard]] std::string_view label() const;

  /// Calls `visit(const Value&)` for each input and each capture.
  template <class Visit>
  void for_each_read(const Visit& visit) const {
    for (const Value* value : inputs) {
      if (value) visit(*value);
    }
    for (const Value* value : captures()) visit(*value);
  }

  /// Calls `visit(const Graph&)` for each graph in its attributes.
  template <class Visit>
  void for_each_subgraph(const Visit& visit) const {
    if (!has_subgraphs) return;
    for (const Attribute& attribute : attributes) {
      for (const Graph* subgraph : attribute.graphs()) visit(*subgraph);
    }
  }
};

inline constexpr Node::Extras Node::no_extras{};

enum class GraphRole : std::uint8_t { main, subgraph, function_body, training };

struct Graph {
  std::string_view name;
  GraphRole role = GraphRole::main;
  std::uint32_t id = 0;                ///< Its index in `Model::graphs`.
  const Node* owner = nullptr;         ///< The node that holds this subgraph.
  std::string_view attribute;          ///< The attribute that holds it, or the part of `training_info`.
  const Function* function = nullptr;  ///< The function that it lies in, at any depth.
  std::span<const Node> nodes;         ///< In file order.
  std::span<const ValueInfo> inputs;
  std::span<const ValueInfo> outputs;
  std::span<const ValueInfo> value_infos;
  std::span<const Tensor> initializers;
  std::span<const SparseTensor> sparse_initializers;
  std::span<const Value* const> values;  ///< Inputs, initializers, node outputs, then names that nothing defines.
  std::string_view doc;
  Metadata metadata;
  Place place;

  [[nodiscard]] const Graph* parent() const { return owner ? owner->graph : nullptr; }
  /// The main graph, function body or training graph that it lies in.
  [[nodiscard]] const Graph& root() const;
  /// `main`, `main/gate.then_branch`, `my.domain.Block`.
  [[nodiscard]] std::string path() const;
};

struct OpsetImport {
  std::string_view domain;  ///< Empty for the default domain, however it was spelled.
  std::int64_t version = 0;
  bool spells_default_domain = false;
  Place place;
};

struct Function {
  std::string_view domain;
  std::string_view name;
  std::string_view overload;
  const Graph* body = nullptr;  ///< Its inputs and outputs have no types.
  std::span<const std::string_view> attribute_names;
  std::span<const Attribute> attribute_defaults;
  std::span<const OpsetImport> opsets;
  Place place;
};

/// The version at which `domain` is imported; of several imports the last counts, as in ONNX Runtime.
std::optional<std::int64_t> imported_version(std::span<const OpsetImport> opsets, std::string_view domain);

}  // namespace onnxlint
