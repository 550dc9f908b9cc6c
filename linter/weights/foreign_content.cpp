#include "linter/weights/foreign_content.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <initializer_list>

#include "linter/text/plain_text.h"
#include "linter/weights/pickle.h"
#include "linter/weights/simd.h"

namespace onnxlint {
namespace {

using namespace std::string_view_literals;

// Little-endian. What lies beyond the end reads as a value that no header has.
std::uint64_t number_at(std::string_view bytes, std::size_t at, std::size_t width) {
  std::uint64_t number = 0;
  if (at + width > bytes.size()) return ~number;
  std::memcpy(&number, &bytes[at], width);
  return number;
}

bool is_one_of(std::uint64_t number, std::initializer_list<std::uint64_t> numbers) {
  return std::ranges::find(numbers, number) != numbers.end();
}

bool is_plain_text(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; });
}

bool is_elf(std::string_view bytes) {
  const std::uint64_t byte_order = number_at(bytes, 5, 1);
  const std::uint64_t file_type = number_at(bytes, byte_order == 1 ? 16 : 17, 1);
  return is_one_of(number_at(bytes, 4, 1), {1, 2}) && is_one_of(byte_order, {1, 2}) && number_at(bytes, 6, 1) == 1 &&
         is_one_of(file_type, {1, 2, 3, 4}) && number_at(bytes, byte_order == 1 ? 17 : 16, 1) == 0;
}

bool is_portable_executable(std::string_view bytes) {
  const std::uint64_t header = number_at(bytes, 0x3C, 4);
  return header < 0x400 && has_at(bytes, header, "PE\0\0"sv);
}

bool is_mach_o(std::string_view bytes) {
  return is_one_of(number_at(bytes, 4, 4) & ~std::uint64_t{0x03000000}, {7, 12, 18}) &&
         number_at(bytes, 12, 4) - 1 < 12;
}

bool is_zip(std::string_view bytes) {
  const std::uint64_t name_length = number_at(bytes, 26, 2);
  return number_at(bytes, 4, 1) <= 63 && is_one_of(number_at(bytes, 8, 2), {0, 8, 9, 12, 14, 93, 95, 99}) &&
         name_length - 1 < 512 && 30 + name_length <= bytes.size() && is_plain_text(bytes.substr(30, name_length));
}

// Where the compressed data starts.
std::optional<std::size_t> gzip_header_end(std::string_view bytes) {
  constexpr std::uint64_t has_name = 8;
  const std::uint64_t flags = number_at(bytes, 3, 1);
  if (!is_one_of(flags, {0, has_name}) || !is_one_of(number_at(bytes, 8, 1), {0, 2, 4}) ||
      !is_one_of(number_at(bytes, 9, 1), {3, 10, 11, 19, 255})) {
    return std::nullopt;
  }
  if (flags == 0) return 10;
  const std::size_t end = bytes.substr(0, 266).find('\0', 10);
  if (end == std::string_view::npos || !is_plain_text(bytes.substr(10, end - 10))) return std::nullopt;
  return end + 1;
}

// A stored block repeats its length inverted, and a dynamic one starts with a complete Huffman code.
bool is_deflate_block(std::string_view bytes) {
  const auto bits = [&](std::size_t at, unsigned count) {
    return number_at(bytes, at / 8, 2) >> at % 8 & ((1U << count) - 1);
  };
  if (bits(1, 2) == 0) return (number_at(bytes, 1, 2) ^ number_at(bytes, 3, 2)) == 0xFFFF;
  if (bits(1, 2) != 2 || bits(3, 5) > 29 || bits(8, 5) > 29) return false;
  std::uint64_t used = 0;
  for (std::size_t i = 0; i < bits(13, 4) + 4; ++i) used += 128U >> bits(17 + (3 * i), 3) & 127U;
  return used == 128;
}

bool is_gzip(std::string_view bytes) {
  const std::optional<std::size_t> end = gzip_header_end(bytes);
  return end && is_deflate_block(bytes.substr(*end));
}

bool is_small_gzip(std::string_view bytes) {
  const std::optional<std::size_t> end = gzip_header_end(bytes);
  return end && (number_at(bytes, *end, 1) & 7U) == 3;  // One block with the fixed code.
}

bool is_bzip2(std::string_view bytes) { return number_at(bytes, 3, 1) - '1' < 9 && has_at(bytes, 4, "1AY&SY"); }

bool is_tar(std::string_view bytes) { return has_at(bytes, 5, "\00000"sv) || has_at(bytes, 5, "  \0"sv); }

bool is_script(std::string_view bytes) { return has_at(bytes, 3, "bin/") || has_at(bytes, 3, "usr/bin/"); }

bool is_zstandard(std::string_view bytes) { return bytes.size() > 16 && (number_at(bytes, 4, 1) & 0x18U) == 0; }

struct Format {
  std::string_view magic;
  std::string_view kind;
  bool (*confirm)(std::string_view) = nullptr;  // Null if the magic is long enough by itself.
};

constexpr std::size_t shortest_foreign_content = 16;
constexpr std::string_view pickle = "a Python pickle";
constexpr std::string_view script = "a script";
constexpr std::string_view tar = "a tar archive";
constexpr std::size_t tar_magic_offset = 257;

constexpr auto anywhere = std::to_array<Format>({
    {"\177ELF", "an ELF executable", is_elf},
    {"MZ", "a Windows executable", is_portable_executable},
    {"\xCF\xFA\xED\xFE", "a Mach-O executable", is_mach_o},
    {"PK\3\4", "a zip archive", is_zip},
    {"\x1F\x8B\x08", "gzip data", is_gzip},
    {"\3757zXZ\0\0"sv, "xz data"},
    {"7z\xBC\xAF\x27\x1C\0"sv, "a 7-Zip archive"},
    {"BZh", "bzip2 data", is_bzip2},
    {"ustar", tar, is_tar},
    {"#!/", script, is_script},
    {"\x80\2", pickle, starts_with_pickle},
    {"\x80\3", pickle, starts_with_pickle},
    {"\x80\4", pickle, starts_with_pickle},
    {"\x80\5", pickle, starts_with_pickle},
});

constexpr auto only_at_start = std::to_array<Format>({
    {"\xCE\xFA\xED\xFE", "a Mach-O executable", is_mach_o},
    {"\x1F\x8B\x08", "gzip data", is_small_gzip},
    {"\x28\xB5\x2F\xFD", "Zstandard data", is_zstandard},
    {"Rar!\x1A\x07", "a RAR archive"},
    {"!<arch>\n", "a static library or Debian package"},
    {"\0asm\1\0\0\0"sv, "a WebAssembly module"},
    {"\x50\xED\x55\xBA\1\0\x10\0"sv, "compiled CUDA code"},
    {"dex\n03", "Android bytecode"},
    {"\x80", pickle, is_pickle},
    {"c", pickle, is_pickle},
    {"(", pickle, is_pickle},
});

template <std::size_t Count>
std::optional<ForeignContent> match(const std::array<Format, Count>& formats, std::string_view bytes, std::size_t at) {
  const std::string_view rest = bytes.substr(at);
  for (const Format& format : formats) {
    if (rest.front() != format.magic.front() || !rest.starts_with(format.magic)) continue;
    if (format.confirm && !format.confirm(rest)) continue;
    const std::size_t start = format.kind == tar ? at - std::min(at, tar_magic_offset) : at;
    return ForeignContent{.kind = format.kind, .offset = start, .is_text = format.kind == script};
  }
  return std::nullopt;
}

constexpr auto first_pairs = [] {
  std::array<std::uint16_t, anywhere.size()> pairs{};
  std::ranges::transform(anywhere, pairs.begin(), [](const Format& format) {
    return static_cast<std::uint16_t>(static_cast<std::uint8_t>(format.magic[0]) |
                                      static_cast<std::uint8_t>(format.magic[1]) << 8U);
  });
  return pairs;
}();

constexpr auto starts_a_magic = [] {
  std::array<bool, 256> table{};
  for (const Format& format : anywhere) table.at(static_cast<std::uint8_t>(format.magic[0])) = true;
  return table;
}();

// Skips whole vectors in which no magic can start, going by its first two bytes.
struct SkipPlainBytes {
  template <std::size_t Bytes>
  [[gnu::always_inline]] static std::size_t run(std::string_view bytes, std::size_t at, std::size_t end) {
    for (; at + Bytes < end; at += Bytes) {
      simd::Vector<std::uint16_t, Bytes / 2> even;
      simd::Vector<std::uint16_t, Bytes / 2> odd;
      std::memcpy(&even, &bytes[at], Bytes);
      std::memcpy(&odd, &bytes[at + 1], Bytes);
      simd::Vector<std::int16_t, Bytes / 2> hits{};
#pragma GCC unroll 16
      for (const std::uint16_t pair : first_pairs) hits |= (even == pair) | (odd == pair);
      std::array<std::uint64_t, Bytes / 8> words;
      std::memcpy(words.data(), &hits, Bytes);
      if ((words.front() | words[1] | words[words.size() - 2] | words.back()) != 0) break;
    }
    return at;
  }
};

}  // namespace

std::optional<ForeignContent> foreign_at_start(std::string_view bytes) {
  if (bytes.size() < shortest_foreign_content) return std::nullopt;
  const std::optional<ForeignContent> found = match(anywhere, bytes, 0);
  return found ? found : match(only_at_start, bytes, 0);
}

std::optional<ForeignContent> find_foreign(std::string_view bytes, std::size_t begin, std::size_t end) {
  constexpr std::size_t widest_vector = 32;
  if (bytes.size() < shortest_foreign_content) return std::nullopt;
  end = std::min(end, bytes.size() - 1);
  for (std::size_t at = begin; at < end;) {
    at = simd::run<SkipPlainBytes>(bytes, at, end);
    for (const std::size_t stop = std::min(end, at + widest_vector); at < stop; ++at) {
      if (!starts_a_magic[static_cast<std::uint8_t>(bytes[at])]) continue;
      if (const std::optional<ForeignContent> found = match(anywhere, bytes, at)) return found;
    }
  }
  return std::nullopt;
}

}  // namespace onnxlint
