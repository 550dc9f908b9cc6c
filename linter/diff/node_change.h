#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint {

/// A change at one place of the graph. Its text is the model's, and so not yet printable.
struct NodeChange {
  /// `changed` is of one node. The others are of nodes that hang together.
  enum class Kind : std::uint8_t { changed, replaced, added, removed };

  /// A node; or by its `op` an `input`, an `output` or a `function`.
  struct Part {
    std::string op;
    std::string name;
    std::string graph;  ///< Empty for the main graph.
    std::string module;
  };

  /// An attribute or an input that is not as it was.
  struct Detail {
    std::string name;
    std::optional<std::string> before;  ///< A value, or the name of what was read. Absent if there was none.
    std::optional<std::string> after;
    bool is_wiring = false;  ///< It reads another node or weight, on at least one side.
  };

  Kind kind = Kind::changed;
  std::vector<Part> before;
  std::vector<Part> after;
  std::vector<Detail> details;  ///< Only of `changed`.
  std::vector<Part> reads;      ///< For the others: what they are attached to among the parts that stay.
  std::vector<Part> feeds;
};

std::string_view in_words(NodeChange::Kind kind);

/// The same change at one place or several, such as in each layer. Never empty.
using RepeatedChange = std::vector<NodeChange>;

}  // namespace onnxlint
