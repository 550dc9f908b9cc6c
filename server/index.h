#pragma once

// What hover, definition, references, symbols and inlay hints need to know of one version of a document.

#include <cstdint>
#include <string>
#include <vector>

#include "linter/run/model_jobs.h"
#include "server/positions.h"

namespace onnxlint::server {

/// All its text is printable.
struct Index {
  /// A value or a function.
  struct Entry {
    std::string title;  ///< In ONNX's syntax.
    std::string type;   ///< Empty if nothing is known.
    std::vector<std::string> facts;
  };

  struct Mention {
    enum class Kind : std::uint8_t {
      declared,  ///< The definition of an input, an initializer or a function.
      computed,  ///< The definition of a node's output.
      used,
      op,  ///< The operator of the node that computes it.
    };

    Range range;
    std::uint32_t entry = 0;
    Kind kind = Kind::used;

    [[nodiscard]] bool defines() const { return kind == Kind::declared || kind == Kind::computed; }
  };

  struct Symbol {
    /// Numbered as in the protocol.
    enum class Kind : std::uint8_t { graph = 2, node = 25, function = 12, input = 13, initializer = 14, output = 8 };

    std::string name;
    std::string detail;
    Kind kind = Kind::node;
    Range range;
    Range name_range;
    std::uint32_t depth = 0;  ///< It lies in the last one before it that is less deep.
  };

  std::string dump;  ///< The text itself, if this is the index of a dump.
  std::vector<Entry> entries;
  std::vector<Mention> mentions;
  std::vector<Symbol> symbols;
};

struct IndexRequest {
  bool is_dump = false;
  bool with_facts = false;  ///< They include ranges, for which the weights are read.

  auto operator<=>(const IndexRequest&) const = default;
};

extern const ModelJob<IndexRequest, Index> index_job;

}  // namespace onnxlint::server
