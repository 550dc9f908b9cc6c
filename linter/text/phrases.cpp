#include "linter/text/phrases.h"

#include <absl/strings/ascii.h>
#include <algorithm>
#include <array>
#include <numeric>
#include "linter/text/characters.h"

namespace onnxlint {
namespace {

constexpr std::size_t longest_name = 160;

bool same_letter(char a, char b) { return absl::ascii_tolower(a) == absl::ascii_tolower(b); }

// Edits needed, ignoring letter case; swapping two neighbours is one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string quote(std::string_view name) {
  if (name.size() <= longest_name) return fmt::format("`{}`", name);
  return fmt::format("`{}...{}`", head_of(name, longest_name / 2), tail_of(name, longest_name / 2));
}

std::string count_of(std::uint64_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string list_text(std::span<const std::int64_t> numbers) { return abridged_list(numbers, 16); }

std::string byte_size(std::uint64_t bytes) {
  if (bytes < 1024) return count_of(bytes, "byte");
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  while (size >= 1024) {
    size /= 1024;
    ++unit;
  }
  return fmt::format("{:.1f} {}", size, units.at(unit));
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction, std::size_t most) {
  const std::size_t shown = items.size() > most ? most - 1 : items.size();
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == items.size() ? fmt::format(" {} ", conjunction) : ", ";
    text += items[i];
  }
  if (shown < items.size()) text += fmt::format(" {} {} more", conjunction, items.size() - shown);
  return text;
}

std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> candidates) {
  if (name.size() > longest_name) return std::nullopt;
  std::optional<std::string_view> nearest;
  std::size_t to_beat = ((name.size() + 1) / 3) + 1;
  for (const std::string_view candidate : candidates) {
    const std::size_t length_gap = std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size());
    if (candidate == name || length_gap >= to_beat) continue;
    if (const std::size_t distance = edit_distance(name, candidate); distance < to_beat) {
      nearest = candidate;
      to_beat = distance;
    }
  }
  return nearest;
}

}  // namespace onnxlint
