#pragma once

// Changes to one node.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "linter/edit/edits.h"
#include "linter/edit/literal.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// Hands out names that no value or node of the model has, each only once.
class FreshNames {
 public:
  explicit FreshNames(Analyses& analyses);

  /// `wish`, or else `wish_2`, `wish_3` and so on.
  [[nodiscard]] std::string take(std::string_view wish) const;

 private:
  std::unordered_set<std::string_view> of_model_;
  mutable std::unordered_set<std::string> given_;
  mutable std::unordered_map<std::string, std::size_t> last_suffix_;
};

/// The content of a `TensorProto`.
std::string encode_tensor(std::string_view name, const Literal& literal);
/// A node's field. `value_fields` hold the value.
std::string encode_attribute(std::string_view name, AttributeType type, const std::string& value_fields);

/// Defines a constant where `reader` sees it.
void add_constant(Edits& edits, const Node& reader, std::string_view name, const Literal& literal);

/// An empty name stands for an input that is left out.
std::vector<std::string> input_names(const Node& node);
void set_inputs(Edits& edits, const Node& node, std::vector<std::string> names);
/// Makes one input a new constant, named after the node and `role`. The node's other inputs must not be edited too.
void set_constant_input(Edits& edits, const Node& node, std::size_t index, std::string_view role,
                        const Literal& literal, const FreshNames& names);

void remove_attribute(Edits& edits, const Node& node, std::string_view name);
void set_attribute(Edits& edits, const Node& node, std::string_view name, std::int64_t value);
void set_attribute(Edits& edits, const Node& node, std::string_view name, std::span<const std::int64_t> values);

}  // namespace onnxlint
