// Patience diff. Nearly every line of a dump is unique, which makes it exact enough and O(n log n).

#include "reporters/views/line_diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include "linter/text/plain_text.h"

namespace onnxlint::views {
namespace {

using Lines = std::vector<std::string_view>;

struct Position {
  std::size_t before = 0;
  std::size_t after = 0;
};

struct Change {
  Position begin;
  Position end;
};

// The lines that each text has once, in the order of the first text.
std::vector<Position> unique_pairs(const Lines& before, const Lines& after) {
  struct Seen {
    int in_before = 0;
    int in_after = 0;
    std::size_t place_after = 0;
  };
  std::unordered_map<std::string_view, Seen> seen;
  for (const std::string_view line : before) ++seen[line].in_before;
  for (std::size_t i = 0; i < after.size(); ++i) {
    ++seen[after[i]].in_after;
    seen[after[i]].place_after = i;
  }
  std::vector<Position> pairs;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Seen& line = seen[before[i]];
    if (line.in_before == 1 && line.in_after == 1) pairs.push_back({i, line.place_after});
  }
  return pairs;
}

std::vector<Position> longest_rising(const std::vector<Position>& pairs) {
  std::vector<const Position*> tails;
  std::vector<const Position*> previous;
  for (const Position& pair : pairs) {
    const auto pile = std::ranges::lower_bound(tails, pair.after, {}, &Position::after);
    previous.push_back(pile == tails.begin() ? nullptr : *(pile - 1));
    (pile == tails.end() ? tails.emplace_back() : *pile) = &pair;
  }
  std::vector<Position> chain;
  for (const Position* at = tails.empty() ? nullptr : tails.back(); at; at = previous[at - pairs.data()]) {
    chain.push_back(*at);
  }
  std::ranges::reverse(chain);
  return chain;
}

std::vector<Change> find_changes(const Lines& before, const Lines& after) {
  std::vector<Position> anchors = longest_rising(unique_pairs(before, after));
  anchors.push_back({before.size(), after.size()});
  std::vector<Change> changes;
  Position next;
  for (const Position& anchor : anchors) {
    auto [begin, end] = Change{next, anchor};
    const auto both_have_lines = [&] { return begin.before < end.before && begin.after < end.after; };
    while (both_have_lines() && before[begin.before] == after[begin.after]) begin = {begin.before + 1, begin.after + 1};
    while (both_have_lines() && before[end.before - 1] == after[end.after - 1]) end = {end.before - 1, end.after - 1};
    if (begin.before < end.before || begin.after < end.after) changes.push_back({begin, end});
    next = {anchor.before + 1, anchor.after + 1};
  }
  return changes;
}

constexpr std::size_t context_lines = 3;

std::string print_hunk(std::span<const Change> changes, const Lines& before, const Lines& after) {
  const Position first = changes.front().begin;
  const Position last = changes.back().end;
  const std::size_t above = std::min(context_lines, first.before);
  const std::size_t below = std::min(context_lines, before.size() - last.before);
  std::string text =
      fmt::format("@@ -{},{} +{},{} @@\n", first.before - above + 1, last.before - first.before + above + below,
                  first.after - above + 1, last.after - first.after + above + below);
  const auto print = [&](char mark, const Lines& lines, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) text.append(1, mark).append(lines[i]).append("\n");
  };
  std::size_t printed = first.before - above;
  for (const auto& [begin, end] : changes) {
    print(' ', before, printed, begin.before);
    print('-', before, begin.before, end.before);
    print('+', after, begin.after, end.after);
    printed = end.before;
  }
  print(' ', before, printed, printed + below);
  return text;
}

}  // namespace

std::string unified_diff(std::string_view before, std::string_view after) {
  const Lines old_lines = lines_of(before);
  const Lines new_lines = lines_of(after);
  const std::vector<Change> changes = find_changes(old_lines, new_lines);
  const auto is_gap = [](const Change& a, const Change& b) {
    return b.begin.before - a.end.before > 2 * context_lines;
  };
  std::string text;
  for (auto first = changes.begin(); first != changes.end();) {
    auto end = std::adjacent_find(first, changes.end(), is_gap);
    if (end != changes.end()) ++end;
    text += print_hunk({first, end}, old_lines, new_lines);
    first = end;
  }
  return text;
}

}  // namespace onnxlint::views
