#pragma once

// A fix in terms of nodes and values, as plugins state theirs. It is recorded first, and then written as `Edits`.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "linter/edit/edits.h"
#include "linter/edit/literal.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// A value of the model, one that the change adds, or neither for an input that is left out.
struct Operand {
  const Value* value = nullptr;
  std::size_t added = 0;  ///< Counts from 1, in the order in which they were added.

  bool operator==(const Operand&) const = default;
};

/// Integers become floats where the operator's schema wants those. An empty list takes the schema's type.
struct NewAttribute {
  std::string name;
  bool is_list = false;
  /// An operand is a tensor that the change has added. Nothing removes the attribute.
  std::variant<std::monostate, std::vector<std::int64_t>, std::vector<float>, std::vector<std::string>, Operand> items;
};

/// Orders nodes or values as the file does, so that the result does not depend on addresses.
struct ById {
  bool operator()(const auto* a, const auto* b) const { return a->id < b->id; }
};

/// All of it throws `FixRefused` if the change makes no sense, with a clause about the fix: "it removes ...".
struct GraphChange {
  /// What is to become of a node's operator and attributes. An empty operator stays as it is.
  struct Form {
    std::string domain;
    std::string type;
    std::vector<NewAttribute> attributes;
  };
  struct NewNode {
    Form form;
    std::vector<Operand> inputs;
    std::size_t first_output = 0;
    std::size_t output_count = 0;
  };
  struct NewValue {
    std::string name;               ///< A wish, for a tensor.
    std::optional<Literal> tensor;  ///< Or else it is an output of `node`.
    std::size_t node = 0;
  };

  Operand add_tensor(std::string name, Literal tensor);
  /// `op` is a qualified name. Returns the first output; the others follow it.
  Operand add_node(std::string_view op, std::vector<Operand> operands, std::size_t output_count);
  /// Null stands for the node that was added last.
  void set_attribute(const Node* node, NewAttribute attribute);
  void set_operator(const Node& node, std::string_view op);
  void set_input(const Node& node, std::size_t index, Operand operand);
  /// The model's nodes and outputs read `operand` in its place. New nodes, and inputs that are set, still read `old`.
  void replace(const Value& old, Operand operand);
  /// Its outputs must be unread in the end.
  void remove(const Node& node) { removed.insert(&node); }

  /// Also removes the nodes and initializers that the change leaves unread, and imports the domains that it needs. The
  /// model's outputs keep their names. Writes nothing if the model would stay as it is.
  void write(Edits& edits, Analyses& analyses) const;

  [[nodiscard]] const NewValue& at(Operand operand) const { return new_values[operand.added - 1]; }

  std::vector<NewNode> new_nodes;
  std::vector<NewValue> new_values;
  std::map<const Node*, Form, ById> forms;
  std::map<const Node*, std::map<std::size_t, Operand>, ById> inputs;
  std::map<const Value*, Operand, ById> replaced;
  std::set<const Node*, ById> removed;

 private:
  void check(Operand operand) const;
};

}  // namespace onnxlint
