#pragma once

#include <cstddef>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "linter/text/glob.h"

namespace onnxlint {

/// Finds the patterns that match a path without trying them all.
class GlobIndex {
 public:
  struct Entry {
    PathGlob glob;
    std::size_t number = 0;  ///< Several may share one.
  };

  GlobIndex() = default;
  explicit GlobIndex(std::vector<Entry> entries);

  /// The numbers of those that match, in order and each once.
  [[nodiscard]] std::vector<std::size_t> matching(std::string_view absolute_path) const;

 private:
  std::vector<Entry> entries_;
  // Each is filed under the rarest text that a path must hold to match it, which may be empty.
  std::unordered_map<std::size_t, std::vector<std::size_t>> by_hash_of_text_;
  std::set<std::size_t> text_lengths_;
};

}  // namespace onnxlint
