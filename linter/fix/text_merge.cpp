#include "linter/fix/text_merge.h"

#include <deque>
#include <optional>
#include <unordered_map>

#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

using Role = TextPart::Role;
constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view blanks = " \t";

// All of these are given only text between tokens, in which a `#` is never part of a string.

bool has_comment(std::string_view gap) { return contains(gap, "#"); }

std::string without_comma(std::string_view gap) {
  std::string rest(gap);
  std::size_t at = rest.find_first_of(",#");
  while (at != nowhere && rest[at] == '#') at = rest.find_first_of(",#", rest.find('\n', at));
  if (at != nowhere) rest.erase(at, 1);
  return rest;
}

std::string_view after_blanks(std::string_view gap) {
  return gap.substr(std::min(gap.find_first_not_of(blanks), gap.size()));
}

// The comment that ends the first line, with the blanks before it.
std::string_view closing_comment(std::string_view gap) {
  return after_blanks(gap).starts_with('#') ? gap.substr(0, gap.find('\n')) : std::string_view();
}

// Where the line break is, if only blanks follow it.
std::size_t open_line(std::string_view text) {
  const std::size_t last = text.find_last_not_of(blanks);
  return last != nowhere && text[last] == '\n' ? last : nowhere;
}

void drop_blanks(std::string& text) { text.erase(text.find_last_not_of(blanks) + 1); }

// Which item of the written list each wanted one stands for: one of the same key, or else one that was in its place.
std::vector<std::size_t> match_items(const TextPart& written, const TextPart& wanted, bool is_ordered) {
  std::unordered_map<std::string_view, std::deque<std::size_t>> by_key;
  for (std::size_t index = 0; index < written.parts.size(); ++index) by_key[written.parts[index].key].push_back(index);
  std::vector<std::size_t> origins(wanted.parts.size(), nowhere);
  std::vector<bool> is_taken(written.parts.size());
  for (std::size_t index = 0; index < origins.size(); ++index) {
    std::deque<std::size_t>& namesakes = by_key[wanted.parts[index].key];
    if (namesakes.empty()) continue;
    is_taken[origins[index] = namesakes.front()] = true;
    namesakes.pop_front();
  }
  for (std::size_t index = 0, next = 0; is_ordered && index < origins.size(); ++index) {
    if (origins[index] == nowhere && next < is_taken.size() && !is_taken[next]) is_taken[origins[index] = next] = true;
    if (origins[index] != nowhere) next = origins[index] + 1;
  }
  return origins;
}

// A place in the written list.
struct Seat {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::optional<std::string> text;  // Absent if its item is removed.
  std::vector<std::string_view> added_before;
  std::vector<std::string_view> added_after;
};

class Merger {
 public:
  Merger(std::string_view written, std::string_view wanted) : written_(written), wanted_(wanted) {}

  [[nodiscard]] std::string merge(const TextPart& old, const TextPart& fresh) const {
    if (old.is_list()) return merge_list(old, fresh);
    const auto has_match = [&](const TextPart& part) { return fresh.part(part.role) != nullptr; };
    const bool is_alike = old.meaning == fresh.meaning && old.parts.size() == fresh.parts.size() &&
                          std::ranges::all_of(old.parts, has_match) &&
                          (old.role != Role::attribute || old.key == fresh.key);
    if (is_alike) return merge_record(old, fresh);
    const bool is_spaced = old.role == Role::type && contains(between(old.begin, old.end), ", ");
    const std::string_view text = wanted_text(fresh);
    return is_spaced && !contains(text, "\"") ? replaced(text, {{", ", ", "}, {",", ", "}}) : std::string(text);
  }

 private:
  [[nodiscard]] std::string_view between(std::size_t begin, std::size_t end) const {
    return written_.substr(begin, end - begin);
  }
  [[nodiscard]] std::string_view wanted_text(const TextPart& part) const {
    return wanted_.substr(part.begin, part.end - part.begin);
  }

  // The space that a part brings where it was left out, and takes with it.
  static std::pair<std::string_view, std::string_view> margins(Role role) {
    if (role == Role::declarations) return {" ", ""};
    if (role == Role::functions) return {"\n\n", ""};
    if (role == Role::label) return {"", " "};
    return {"", role == Role::header ? "\n" : ""};
  }

  [[nodiscard]] std::string merge_record(const TextPart& old, const TextPart& fresh) const {
    std::string out;
    std::size_t copied = old.begin;
    for (std::size_t index = 0; index < old.parts.size(); ++index) {
      const TextPart& part = old.parts[index];
      // Attributes may follow the inputs.
      const TextPart& match = fresh.parts[index].role == part.role ? fresh.parts[index] : *fresh.part(part.role);
      const std::string text = merge(part, match);
      const std::string_view gap = between(copied, part.begin);
      const auto [before, after] = margins(part.role);
      copied = part.end;
      if (part.is_left_out() && !text.empty()) {
        out.append(gap).append(before).append(text).append(after);
      } else if (part.is_left_out() || !text.empty()) {
        out.append(gap).append(text);
      } else if (!after.empty()) {
        out.append(gap);
        copied = written_.find_first_not_of(" \t\n", copied);
      } else if (has_comment(gap)) {
        out.append(gap.substr(0, gap.find_last_not_of(" \t\n") + 1));
        if (!after_blanks(written_.substr(copied)).starts_with('\n')) out += '\n';
      }
    }
    return out.append(between(copied, old.end));
  }

  [[nodiscard]] std::string merge_list(const TextPart& old, const TextPart& fresh) const {
    const std::string_view whole = between(old.begin, old.end);
    if (old.parts.empty() && fresh.parts.empty()) return std::string(whole);
    if (old.parts.empty()) {
      const std::string_view text = wanted_text(fresh);
      if (!has_comment(whole)) return std::string(text);
      return std::string(whole.substr(0, whole.size() - 1)).append(text.substr(1));
    }
    std::string text = write_seats(old, fill_seats(old, fresh));
    // libonnx does not read `<>`, and a list of functions has no brackets.
    if (!fresh.is_left_out() || old.role == Role::functions) return text;
    return has_comment(text) ? text.substr(1, text.size() - 2) : "";
  }

  [[nodiscard]] std::vector<Seat> fill_seats(const TextPart& old, const TextPart& fresh) const {
    const bool is_ordered = old.role != Role::header && old.role != Role::declarations && old.role != Role::attributes;
    const std::vector<std::size_t> origins = match_items(old, fresh, is_ordered);
    std::vector<std::size_t> kept = origins;
    std::erase(kept, nowhere);
    const bool has_moves = is_ordered && !std::ranges::is_sorted(kept);
    std::ranges::sort(kept);
    std::vector<Seat> seats;
    seats.reserve(old.parts.size());
    for (const TextPart& item : old.parts) seats.push_back({item.begin, item.end});
    if (has_moves && old.role == Role::nodes) take_in_comments(old, kept, seats);

    std::vector<std::string_view> waiting;
    Seat* last = nullptr;
    for (std::size_t index = 0, taken = 0; index < origins.size(); ++index) {
      const std::size_t origin = origins[index];
      if (origin == nowhere) {
        (is_ordered && last ? last->added_after : waiting).push_back(wanted_text(fresh.parts[index]));
        continue;
      }
      const TextPart& item = old.parts[origin];
      last = &seats[is_ordered ? kept[taken++] : origin];
      last->text = std::string(between(seats[origin].begin, item.begin)) + merge(item, fresh.parts[index]);
      last->text->append(between(item.end, seats[origin].end));
    }
    if (waiting.empty()) return seats;
    if (kept.empty()) {
      seats.front().text = waiting.front();
      seats.front().added_after.assign(waiting.begin() + 1, waiting.end());
    } else {
      (is_ordered ? seats[kept.front()].added_before : seats[kept.back()].added_after) = std::move(waiting);
    }
    return seats;
  }

  // Unless some node shares its line, since what followed it there would become part of a comment.
  void take_in_comments(const TextPart& list, const std::vector<std::size_t>& kept, std::vector<Seat>& seats) const {
    std::vector<Seat> widened = seats;
    for (const std::size_t index : kept) {
      const std::size_t before = index > 0 ? seats[index - 1].end : list.begin;
      const std::size_t after = index + 1 < seats.size() ? seats[index + 1].begin : list.end;
      const std::string_view next_gap = between(seats[index].end, after);
      std::string_view gap = between(before, seats[index].begin);
      if (open_line(gap) == nowhere || !contains(next_gap, "\n")) return;
      while (true) {
        const std::string_view above = gap.substr(0, open_line(gap));
        const std::size_t line = above.rfind('\n');
        if (line == nowhere || closing_comment(above.substr(line + 1)).empty()) break;
        gap = above.substr(0, above.find('#', line));
      }
      widened[index].begin = before + gap.size();
      widened[index].end += closing_comment(next_gap).size();
    }
    seats = std::move(widened);
  }

  [[nodiscard]] std::string write_seats(const TextPart& list, const std::vector<Seat>& seats) const {
    const std::string comma = list.role == Role::nodes || list.role == Role::functions ? "" : ",";
    std::size_t kept_end = seats.size();
    while (kept_end > 0 && !seats[kept_end - 1].text) --kept_end;
    std::string out(between(list.begin, seats.front().begin));
    std::size_t solid = std::min<std::size_t>(out.size(), 1);  // Up to the bracket or the last item.
    bool is_first = true;
    for (std::size_t index = 0; index < seats.size(); ++index) {
      const Seat& seat = seats[index];
      const bool is_last = index + 1 == seats.size();
      const std::string_view gap = between(seat.end, is_last ? list.end : seats[index + 1].begin);
      if (!seat.text) {
        close_hole(out, solid, without_comma(gap), is_first, is_last);
        continue;
      }
      is_first = false;
      const std::size_t line = open_line(between(0, seat.begin));
      const std::string spacing(line == nowhere ? " " : between(line, seat.begin));
      for (const std::string_view added : seat.added_before) out.append(added).append(comma).append(spacing);
      out += *seat.text;
      solid = out.size();
      const bool has_next = index + 1 < kept_end;
      if (seat.added_after.empty()) {
        out += has_next || is_last ? std::string(gap) : without_comma(gap);
        continue;
      }
      const std::string rest = without_comma(gap);
      const std::string_view remark = line == nowhere ? "" : closing_comment(rest);
      for (const std::string_view& added : seat.added_after) {
        out.append(comma).append(&added == seat.added_after.data() ? remark : "").append(spacing).append(added);
      }
      solid = out.size();
      out.append(has_next ? comma : "").append(rest, remark.size());
    }
    return out;
  }

  // Joins what stood before a removed item to the `gap` after it, and leaves no blank line or stray space.
  static void close_hole(std::string& out, std::size_t solid, std::string_view gap, bool is_first, bool is_last) {
    const std::string_view rest = after_blanks(gap);
    const bool starts_line = out.empty() || open_line(out) != nowhere;
    if (rest.starts_with('\n') && starts_line) {
      drop_blanks(out);
      out += rest.substr((out.empty() || out.ends_with("\n\n")) && rest.starts_with("\n\n") ? 2 : 1);
    } else if (rest.starts_with('\n') && (!is_first || is_last || has_comment(rest))) {
      drop_blanks(out);
      out += rest;
    } else if (is_last && !rest.starts_with('#') && !has_comment(std::string_view(out).substr(solid))) {
      out.resize(solid);
      out += gap;
    } else if (!rest.starts_with('\n')) {
      out += rest;
    }
  }

  std::string_view written_;
  std::string_view wanted_;
};

}  // namespace

std::string merge_text(const OutlinedText& written, const OutlinedText& wanted) {
  return Merger(written.text, wanted.text).merge(written.outline, wanted.outline);
}

}  // namespace onnxlint
