#pragma once

// Changes to one node.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "linter/edit/edits.h"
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

/// A small tensor that a fix adds.
struct Literal {
  ElementType type = ElementType::int64;
  std::vector<std::int64_t> dims;
  std::string raw_data;

  template <class T>
  static Literal list(ElementType type, std::span<const T> items) {
    return {type, {std::ssize(items)}, {reinterpret_cast<const char*>(items.data()), items.size_bytes()}};
  }
  template <class T>
  static Literal scalar(ElementType type, T item) {
    return {type, {}, list<T>(type, {&item, 1}).raw_data};
  }
};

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
