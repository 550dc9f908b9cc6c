#pragma once

// Where the parts of a model stand in ONNX's text syntax.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint {

struct TextPart {
  enum class Role : std::uint8_t {
    model,
    setting,
    opset,
    graph,
    function,
    declaration,
    node,
    attribute,
    name,
    type,
    data,
    label,
    op,
    // The rest are lists, whose parts are their items. Their text includes the brackets.
    header,
    opsets,
    functions,
    inputs,
    outputs,
    declarations,
    attributes,
    nodes,
  };

  Role role = Role::model;
  /// In bytes. A list or a label that is left out is empty, and stands where it would be written.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string key;      ///< What tells it from the other items of its list, such as a name.
  std::string meaning;  ///< Of a part that has no parts: the same for all ways to spell it.
  std::vector<TextPart> parts;

  [[nodiscard]] bool is_list() const { return role >= Role::header; }
  [[nodiscard]] bool is_left_out() const { return begin == end; }
  /// Its first part in that role; null if it has none.
  [[nodiscard]] const TextPart* part(Role wanted) const {
    const auto found = std::ranges::find(parts, wanted, &TextPart::role);
    return found == parts.end() ? nullptr : &*found;
  }
};

/// Throws `SyntaxError`.
TextPart outline_onnx_syntax(std::string_view text);

}  // namespace onnxlint
