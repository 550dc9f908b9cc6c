#pragma once

#include <unordered_map>
#include <vector>

#include "linter/cost/amount.h"

namespace onnxlint {

/// The memory that a value takes. Unknown for strings, whose length is not part of their shape.
Amount bytes_of(const Facts& facts);

/// The activations that exist as the nodes of one graph run in order. Each lasts until its last reader has run.
class Activations {
 public:
  explicit Activations(const Graph& graph);

  [[nodiscard]] const Amount& bytes() const { return bytes_; }

  /// Returns false, and holds nothing, if the total would become unknown.
  bool hold(const Value& value, const Amount& bytes);
  /// Lets `view` keep the memory of `original` in use, without taking any of its own.
  void share(const Value& view, const Value& original);
  /// Frees what the node was the last to read, and what it wrote for nobody.
  void release_after(const Node& node);

 private:
  struct Buffer {
    Amount bytes;
    std::size_t holders = 1;
  };

  void release_if_unread(const Value& value);

  std::unordered_map<const Value*, std::size_t> reads_left_;
  std::unordered_map<const Value*, std::size_t> buffer_of_;
  std::vector<Buffer> buffers_;
  Amount bytes_;
};

}  // namespace onnxlint
