#include "reporters/diff/node_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "linter/text/characters.h"
#include "linter/text/mapped.h"
#include "linter/text/phrases.h"

namespace onnxlint::views {
namespace {

using Part = NodeChange::Part;
using Texts = std::vector<std::string>;

constexpr std::size_t most_names = 2;
constexpr std::size_t most_operators = 6;
constexpr std::size_t most_details = 4;

// A name as its numbers and the text around them: the odd pieces are the numbers. A counter at the end may be missing,
// as in `Relu` and `Relu_1`, so there always is a piece for one.
Texts pieces_of(std::string_view name) {
  Texts pieces(1);
  for (const char letter : name) {
    if (is_ascii_digit(letter) != (pieces.size() % 2 == 0)) pieces.emplace_back();
    pieces.back() += letter;
  }
  if (pieces.size() % 2 == 1) {
    pieces.emplace_back();
  } else if (std::string& stem = pieces[pieces.size() - 2]; stem.ends_with('_')) {
    stem.pop_back();
    pieces.back().insert(0, "_");
  }
  return pieces;
}

bool has_same_text(const Texts& a, const Texts& b) {
  if (a.size() != b.size()) return false;
  for (std::size_t at = 0; at < a.size(); at += 2) {
    if (a[at] != b[at]) return false;
  }
  return true;
}

// Names that differ only in their numbers.
struct Series {
  Texts pieces;
  Texts names;
};

// `/layers.*/Softmax, /head/Softmax and 3 more`.
std::string summed_up(Texts names, bool fold) {
  std::unordered_set<std::string> seen;
  std::erase_if(names, [&](const std::string& name) { return name.empty() || !seen.insert(name).second; });
  if (names.empty()) return {};
  if (!fold || names.size() <= most_names) return listed(names, "and", names.size());

  std::vector<Series> all;
  for (const std::string& name : names) {
    const Texts pieces = pieces_of(name);
    auto series = std::ranges::find_if(all, [&](const Series& each) { return has_same_text(each.pieces, pieces); });
    if (series == all.end() && all.size() == most_names) continue;
    if (series == all.end()) series = all.insert(all.end(), {pieces});
    series->names.push_back(name);
    for (std::size_t at = 1; at < pieces.size(); at += 2) {
      if (pieces[at] != series->pieces[at]) series->pieces[at] = "*";
    }
  }
  Texts shown;
  std::size_t left = names.size();
  for (const Series& series : all) {
    // Of names that are mere numbers, a pattern says nothing.
    const std::string pattern = separated(series.pieces, "");
    shown.push_back(pattern == "*" ? series.names.front() : pattern);
    left -= pattern == "*" ? 1 : series.names.size();
  }
  if (left > 0) shown.push_back(fmt::format("{} more", left));
  return listed(shown);
}

// `Div, Erf, Mul`, or for many `30 Add, 2 Mul`.
std::string operators_text(const std::vector<Part>& parts, bool fold) {
  if (parts.size() <= most_operators) return separated(parts, ", ", &Part::op);
  std::map<std::string_view, std::size_t> counts;
  for (const Part& part : parts) ++counts[part.op];
  std::vector<std::pair<std::string_view, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
  const std::size_t shown = fold ? std::min(sorted.size(), most_operators / 2) : sorted.size();
  const std::string most = separated(std::span(sorted).first(shown), ", ",
                                     [](const auto& entry) { return fmt::format("{} {}", entry.second, entry.first); });
  return fmt::format("{} nodes ({}{})", parts.size(), most, shown < sorted.size() ? ", ..." : "");
}

// The node that stands for a change: the last, which writes its result.
const Part& main_part(const NodeChange& change) {
  return change.after.empty() ? change.before.back() : change.after.back();
}

std::string details_text(const RepeatedChange& change, std::optional<std::string> NodeChange::Detail::* side,
                         bool fold) {
  const std::vector<NodeChange::Detail>& details = change.front().details;
  Texts texts;
  for (std::size_t at = 0; at < (fold ? std::min(details.size(), most_details) : details.size()); ++at) {
    const std::string value = summed_up(
        mapped(change, [&](const NodeChange& place) { return (place.details[at].*side).value_or(""); }), fold);
    texts.push_back(value.empty() ? "no " + details[at].name : fmt::format("{} = {}", details[at].name, value));
  }
  if (texts.size() < details.size()) texts.emplace_back("...");
  return separated(texts, ", ");
}

Texts names_of(const RepeatedChange& change, std::vector<Part> NodeChange::* parts) {
  Texts names;
  for (const NodeChange& place : change) {
    for (const Part& part : place.*parts)
      names.push_back(part.op == "input" || part.op == "output" ? part.op + ' ' + part.name : part.name);
  }
  return names;
}

}  // namespace

DiffRow node_row(const RepeatedChange& change, bool fold) {
  const NodeChange& first = change.front();
  const auto of_all = [&](std::string Part::* text) {
    return summed_up(mapped(change, [&](const NodeChange& place) { return main_part(place).*text; }), fold);
  };
  DiffRow row{.mark = "~", .part = "node", .name = of_all(&Part::name)};
  if (first.kind == NodeChange::Kind::changed) {
    row.before = fmt::format("{}: {}", main_part(first).op, details_text(change, &NodeChange::Detail::before, fold));
    row.after = details_text(change, &NodeChange::Detail::after, fold);
    if (row.before.ends_with(": " + row.after)) row.remark = "differs further on";
  } else {
    if (first.kind != NodeChange::Kind::replaced) row.mark = first.before.empty() ? "+" : "-";
    row.before = operators_text(first.before, fold);
    row.after = operators_text(first.after, fold);
  }
  if (change.size() > 1) row.remark += fmt::format("{}{} times", row.remark.empty() ? "" : ", ", change.size());

  const auto add_place = [&](std::string_view relation, std::string names) {
    if (!names.empty()) row.places.push_back({relation, std::move(names)});
  };
  add_place("after", summed_up(names_of(change, &NodeChange::reads), fold));
  add_place("before", summed_up(names_of(change, &NodeChange::feeds), fold));
  // The older exporter of PyTorch puts the module into the name.
  if (!main_part(first).name.starts_with('/')) add_place("in module", of_all(&Part::module));
  if (main_part(first).op != "function") add_place("in graph", of_all(&Part::graph));
  return row;
}

}  // namespace onnxlint::views
