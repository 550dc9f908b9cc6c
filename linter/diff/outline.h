#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// The nodes and the wiring of a whole model, as plain data. Subgraphs and functions are in the one list of nodes, and
/// constants are no nodes.
struct Outline {
  /// An attribute, or an input that is a literal, such as the target of a `Reshape`. Opsets move one to the other.
  struct Setting {
    std::string name;
    std::string text;         ///< May be cut short.
    std::string type;         ///< Of a tensor; otherwise empty.
    std::uint64_t hash = 0;   ///< Of the whole value, without its type.
    bool is_default = false;  ///< Spelled out, though it is what the specification assumes.
    bool is_input = false;
  };

  /// What a node reads, or what one of its subgraphs returns.
  struct Operand {
    std::string slot;  ///< `input 0`, `shape`, `then_branch output 0`.
    bool is_weight = false;
    std::uint32_t index = 0;   ///< Among the nodes or the weights.
    std::uint32_t output = 0;  ///< Of that node.
  };

  /// What nodes of one operator have in common.
  struct Kind {
    std::string op;
    std::vector<Setting> defaults;
    std::int64_t since = 0;  ///< The opset that its version began with; 0 if it has no specification.
  };

  struct Scope {
    std::string path;        ///< Empty for the main graph.
    std::uint64_t hash = 0;  ///< Of the function and the attributes that lead to it, without the names of nodes.
  };

  enum class Role : std::uint8_t { node, input, output, function };

  /// The inputs of a graph, the outputs of the main one, and functions are items too, so that all wiring is alike.
  struct Item {
    Role role = Role::node;
    std::uint32_t kind = 0;
    std::uint32_t scope = 0;
    std::string name;  ///< A node without one goes by its first output.
    std::string module;
    std::vector<Setting> settings;  ///< Sorted by name.
    std::vector<Operand> operands;  ///< Sorted by slot.
  };

  std::vector<Kind> kinds;
  std::vector<Scope> scopes;
  std::vector<Item> items;  ///< Each after those that it reads, unless they form a cycle.
};

/// The index among the weights of each tensor that is one. A sparse one goes by its values.
using WeightNumbers = std::unordered_map<const Tensor*, std::uint32_t>;

Outline outline_of(Analyses& analyses, const WeightNumbers& weights);

}  // namespace onnxlint
