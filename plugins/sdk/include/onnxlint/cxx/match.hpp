#pragma once

#include <onnxlint/cxx/graph.hpp>

namespace onnxlint::sdk {

/// One place where a rule's pattern was found. A name that the pattern lacks fails the rule.
class Match {
 public:
  explicit Match(const OnnxlintNode* last) : root_(last), context_(detail::current) {}

  /// The node of the pattern's last call.
  [[nodiscard]] const Node& root() const { return root_; }
  /// Absent if it is optional and left out.
  [[nodiscard]] Value value(std::string_view name) const {
    return Value(detail::api->match_value(context_, detail::raw(name)));
  }
  [[nodiscard]] Node node(std::string_view label) const {
    return Node(detail::api->match_node(context_, detail::raw(label)));
  }
  /// All that the calls matched, in the order of the file.
  [[nodiscard]] std::vector<Node> nodes() const {
    return detail::until_null<Node>([&](std::size_t at) { return detail::api->match_member(context_, at); });
  }
  /// Whether nothing else reads what the nodes before the root write, so that a fix can do away with them.
  [[nodiscard]] bool is_exclusive() const { return detail::api->match_is_exclusive(context_); }

 private:
  Node root_;
  OnnxlintContext* context_;
};

}  // namespace onnxlint::sdk
