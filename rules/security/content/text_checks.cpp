#include "rules/security/content/text_checks.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>
#include "linter/text/characters.h"
#include "linter/text/encoding.h"

namespace onnxlint::rules {
namespace {

constexpr auto npos = std::string_view::npos;

std::string_view kind_in_words(const Character& character) {
  if (character.code == U'\x1b') return "a terminal escape";
  if (character.hidden == Hidden::line_break) return "a line break";
  if (character.hidden == Hidden::control) return "a control character";
  return character.hidden == Hidden::direction ? "a character that changes the direction of text"
                                               : "an invisible character";
}

// `https://example.org/home/about/` is no folder.
bool is_in_url(std::string_view text, std::size_t at) {
  constexpr std::size_t longest_url = 200;
  std::string_view word = text.substr(at - std::min(at, longest_url), std::min(at, longest_url));
  word.remove_prefix(word.find_last_of(" \t\r\n\"'") + 1);
  return word.find("://") != npos && word.find("file://") == npos;
}

// A home may lie on a drive or under a mount point: `C:\Users\ada`, `/mnt/c/Users/ada`.
std::size_t start_of_path(std::string_view text, std::size_t at) {
  constexpr std::size_t longest_mount_point = 64;
  const auto is_letter = [&](std::size_t i) { return std::isalnum(static_cast<unsigned char>(text[i])) != 0; };
  const char separator = text[at];
  std::size_t start = at;
  for (std::size_t i = at; i > 0 && at - i < longest_mount_point && (is_letter(i - 1) || text[i - 1] == separator);
       --i) {
    if (text[i - 1] == separator) start = i - 1;
  }
  const bool has_drive =
      start >= 2 && text[start - 1] == ':' && is_letter(start - 2) && (start == 2 || !is_letter(start - 3));
  return has_drive ? start - 2 : start;
}

std::optional<std::string_view> home_folder_at(std::string_view text, std::size_t at, std::string_view parent) {
  constexpr std::size_t longest_name = 40;
  const char separator = parent.back();
  const std::size_t start = text.find_first_not_of(separator, at + parent.size());
  if (start == npos) return std::nullopt;
  const std::size_t length = text.substr(start, longest_name).find(separator);
  if (length == npos) return std::nullopt;
  const auto is_part_of_name = [&](char c) {
    return fits_identifier(c) || c == '.' || c == '-' || c == '@' || (c == ' ' && separator == '\\');
  };
  const std::string_view name = text.substr(start, length);
  if (!std::ranges::all_of(name, is_part_of_name) || name == "Shared" || name == "Public") return std::nullopt;
  if (is_in_url(text, at)) return std::nullopt;
  return text.substr(0, start + length).substr(start_of_path(text, at));
}

constexpr auto parents_of_homes = std::to_array<std::string_view>({"/home/", "/Users/", "\\Users\\"});

std::optional<std::string_view> find_home_in(std::string_view text, std::string_view parent) {
  for (std::size_t at = text.find(parent); at != npos; at = text.find(parent, at + 1)) {
    if (const std::optional<std::string_view> folder = home_folder_at(text, at, parent)) return folder;
  }
  return std::nullopt;
}

constexpr auto base64_bytes = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 128; ++c)
    table.at(c) = is_ascii_alnum(static_cast<char>(c)) || c == '_' || c == '+' || c == '/' || c == '-';
  return table;
}();

bool is_base64(char c) { return base64_bytes[static_cast<unsigned char>(c)]; }

}  // namespace

std::optional<std::string_view> find_deceptive_character(std::string_view name) {
  const auto other_bytes = std::ranges::count_if(name, [](char c) { return !is_ascii(c); });
  while (!name.empty()) {
    const Character character = decode_character(name);
    // Among other characters beyond ASCII, these may be part of a script; in GBK, the bytes of a C1 control are
    // letters.
    const bool may_belong =
        character.hidden == Hidden::shaping || (character.hidden == Hidden::control && character.bytes.size() > 1);
    if (character.hidden != Hidden::no && (!may_belong || other_bytes == std::ssize(character.bytes)))
      return kind_in_words(character);
  }
  return std::nullopt;
}

std::optional<std::string_view> find_home_folder(std::string_view text) {
  for (const std::string_view parent : parents_of_homes) {
    if (const std::optional<std::string_view> folder = find_home_in(text, parent)) return folder;
  }
  return std::nullopt;
}

std::string without_home_folders(std::string_view text) {
  std::string result(text);
  for (const std::string_view parent : parents_of_homes) {
    const std::string before = std::exchange(result, {});
    std::string_view rest = before;
    while (const std::optional<std::string_view> folder = find_home_in(rest, parent)) {
      const std::size_t start = folder->data() - rest.data();
      result.append(rest.substr(0, start)) += '~';
      rest.remove_prefix(start + folder->size());
    }
    result += rest;
  }
  return result;
}

std::optional<ForeignContent> find_encoded_foreign(std::string_view text) {
  constexpr std::size_t shortest = 40;
  constexpr std::size_t enough_for_a_header = 1500;
  for (std::size_t start = 0; start + shortest <= text.size();) {
    std::size_t at = start + shortest;
    while (at > start && is_base64(text[at - 1])) --at;
    if (at == start) {
      while (at < text.size() && (is_base64(text[at]) || text[at] == '\n' || text[at] == '\r')) ++at;
      const std::string header = decode_base64(text.substr(start, std::min(at - start, enough_for_a_header)));
      if (const auto found = foreign_at_start(header)) return ForeignContent{.kind = found->kind, .offset = start};
    }
    start = at;
  }
  return std::nullopt;
}

}  // namespace onnxlint::rules
