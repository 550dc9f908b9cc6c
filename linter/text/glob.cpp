#include "linter/text/glob.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <span>

#include "linter/text/characters.h"
#include "linter/text/plain_text.h"
#include "linter/text/spelling.h"
#include "linter/text/user_error.h"

namespace onnxlint {
namespace {

bool class_holds(std::string_view members, std::string_view character) {
  while (!members.empty()) {
    const std::string_view low = take_character(members);
    std::string_view high = low;
    if (members.size() > 1 && members.front() == '-') {
      members.remove_prefix(1);
      high = take_character(members);
    }
    if (low <= character && character <= high) return true;
  }
  return false;
}

// Takes one element other than `*` off the pattern, and says whether it admits the character.
bool take_element(std::string_view& pattern, std::string_view character) {
  if (pattern.front() == '[') {
    const bool negated = pattern.starts_with("[!") || pattern.starts_with("[^");
    const std::size_t first = negated ? 2 : 1;
    // A `]` that comes first is a member, and a `[` that is never closed is itself.
    if (const std::size_t close = pattern.find(']', first + 1); close != std::string_view::npos) {
      const bool held = class_holds(pattern.substr(first, close - first), character);
      pattern.remove_prefix(close + 1);
      return held != negated;
    }
  }
  const std::string_view element = take_character(pattern);
  return element == "?" || element == character;
}

bool is_plain_name(std::string_view part) { return part.find_first_of("*?[") == std::string_view::npos; }

std::vector<std::string> owned_parts(std::string_view path) {
  const std::vector<std::string_view> parts = parts_of(path, "/");
  return {parts.begin(), parts.end()};
}

// The same method one level up, with `**` as the star. Parts of the path may be left over.
bool matches_start(std::span<const std::string> pattern, std::span<const std::string_view> path) {
  std::optional<std::span<const std::string>> after_star;
  std::span<const std::string_view> beyond_star;
  while (!pattern.empty()) {
    if (pattern.front() == "**") {
      after_star = pattern = pattern.subspan(1);
      beyond_star = path;
    } else if (!path.empty() && NameGlob::matches(pattern.front(), path.front())) {
      pattern = pattern.subspan(1);
      path = path.subspan(1);
    } else if (!path.empty() && after_star) {
      pattern = *after_star;
      path = beyond_star = beyond_star.subspan(1);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace

// Only the latest star is ever widened, which keeps the cost at pattern times name.
bool NameGlob::matches(std::string_view pattern, std::string_view name) {
  if (pattern == name) return true;
  std::optional<std::string_view> after_star;
  std::string_view beyond_star;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = pattern;
      beyond_star = name;
    } else if (pattern.empty() || !take_element(pattern, take_character(name))) {
      if (!after_star) return false;
      take_character(beyond_star);
      pattern = *after_star;
      name = beyond_star;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

PathGlob::PathGlob(std::string_view pattern, std::string_view folder) : written_(pattern) {
  if (pattern.empty()) throw UserError("a path pattern cannot be empty");
  const std::string path = parse_path(pattern);
  const bool is_absolute = is_absolute_path(path);
  const std::string_view whole = is_absolute ? std::string_view(path) : folder;
  root_ = whole.substr(0, whole.find_first_not_of('/'));
  if (!is_absolute) base_ = owned_parts(folder);

  const auto written = owned_parts(path);
  for (const std::string& part : written) {
    if (part == "..") {
      std::vector<std::string>& last = parts_.empty() ? base_ : parts_;
      if (!last.empty()) last.pop_back();
    } else if (part != ".") {
      parts_.push_back(part);
    }
  }
  floats_ = !is_absolute && written.size() == 1 && parts_.size() == 1;
  if (floats_) parts_.insert(parts_.begin(), "**");
  if (const std::size_t dot = written_.rfind('.'); dot != std::string::npos) extension_ = written_.substr(dot);
}

bool PathGlob::stays_within(std::string_view folder) const { return base_ == owned_parts(folder); }

std::string PathGlob::start() const {
  std::string path;
  for (const std::string& part : base_) path += '/' + part;
  for (const std::string& part : parts_ | std::views::take_while(is_plain_name)) path += '/' + part;
  return path.empty() ? "/" : root_ + path.substr(1);
}

bool PathGlob::is_literal() const { return std::ranges::all_of(parts_, is_plain_name); }

bool PathGlob::is_for_file(std::string_view path) const {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const std::size_t dot = name.rfind('.');
  if (parts_.empty()) return false;
  return dot == std::string_view::npos ? parts_.back() == name : has_extension(parts_.back(), name.substr(dot));
}

std::vector<std::string> PathGlob::fixed_texts() const {
  std::vector<std::string> texts(1);
  for (const std::string& part : parts_) {
    if (part != "**" && !part.ends_with(':')) texts.back() += '/';  // No slash comes before a drive.
    for (const char byte : part) {
      if (is_plain_name({&byte, 1})) {
        texts.back() += byte;
      } else {
        texts.emplace_back();
        if (byte == '[') break;
      }
    }
  }
  std::erase(texts, "");
  return texts;
}

PathGlob PathGlob::in_lower_case() const {
  PathGlob lower = *this;
  std::ranges::transform(base_, lower.base_.begin(), lower_case);
  std::ranges::transform(parts_, lower.parts_.begin(), lower_case);
  lower.extension_ = lower_case(extension_);
  return lower;
}

// A search finds `A.ONNX`, so `*.onnx` must give it its contract.
bool PathGlob::matches(std::string_view path) const {
  if (matches_as_spelt(path)) return true;
  return !path.ends_with(extension_) && has_extension(path, extension_) &&
         matches_as_spelt(std::string(path.substr(0, path.size() - extension_.size())) + extension_);
}

bool PathGlob::matches_as_spelt(std::string_view path) const {
  const auto parts = parts_of(path, "/");
  const auto [in_base, in_path] = std::ranges::mismatch(base_, parts);
  // The names of folders that also hold the configuration are not the project's, so nothing matches them.
  return (in_base == base_.end() || floats_) && matches_start(parts_, {in_path, parts.end()});
}

}  // namespace onnxlint
