#include "linter/load/lfs_pointer.h"

#include <charconv>

#include "linter/text/encoding.h"

namespace onnxlint {
namespace {

constexpr std::size_t longest_pointer = 1024;

}  // namespace

bool is_lfs_pointer(ByteSource& bytes) {
  if (bytes.size() > longest_pointer) return false;
  const std::string text = decode_text(bytes.read(0, longest_pointer));
  return text.starts_with("version https://git-lfs.github.com/spec/") ||
         text.starts_with("version https://hawser.github.com/spec/");
}

std::optional<std::uint64_t> lfs_content_size(ByteSource& bytes) {
  constexpr std::string_view key = "\nsize ";
  const std::string text = decode_text(bytes.read(0, longest_pointer));
  const std::size_t at = text.find(key);
  if (at == std::string::npos) return std::nullopt;
  std::uint64_t size = 0;
  if (std::from_chars(&text[at + key.size()], text.data() + text.size(), size).ec != std::errc()) return std::nullopt;
  return size;
}

}  // namespace onnxlint
