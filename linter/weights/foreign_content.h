#pragma once

// Programs, archives and pickles among other bytes. Each is told by the structure of its header: gigabytes of weights
// hold every short magic number by chance.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace onnxlint {

struct ForeignContent {
  std::string_view kind;  ///< "an ELF executable".
  std::uint64_t offset = 0;
  bool is_text = false;  ///< A script, which a doc string may well quote.
};

/// What starts at the first byte. It knows more kinds than `find_foreign`, since one position leaves less to chance.
std::optional<ForeignContent> foreign_at_start(std::string_view bytes);

/// The first that starts in `[begin, end)`. The bytes after `end` serve to check its header.
std::optional<ForeignContent> find_foreign(std::string_view bytes, std::size_t begin, std::size_t end);

}  // namespace onnxlint
