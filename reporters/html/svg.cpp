// Lays a picture out in rows, so that arrows lead downwards and none passes through a box.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "linter/text/characters.h"
#include "reporters/html/parts.h"
#include "reporters/markup.h"

namespace onnxlint::reporters::html {
namespace {

// In pixels; the style sheet's fonts are monospaced.
constexpr int box_height = 38;
constexpr int label_height = 17;
constexpr int row_height = 80;
constexpr int gap = 14;
constexpr int margin = 4;

int text_width(std::string_view text, int tenths_a_letter) {
  // Letters of three bytes or more are mostly twice as wide.
  int letters = 0;
  while (!text.empty()) letters += take_character(text).size() >= 3 ? 2 : 1;
  return letters * tenths_a_letter / 10;
}

// A box, or the place where a long arrow crosses a row. Boxes come first, under their own numbers.
struct Slot {
  int row = 0;
  int width = 0;
  int x = 0;  // Of the middle.
  std::string_view label;
  std::vector<std::size_t> above;
  std::vector<std::size_t> below;
};

class Arrangement {
 public:
  explicit Arrangement(const Picture& picture) : picture_(picture), slots_(picture.boxes.size()) {
    for (const Picture::Arrow& arrow : picture.arrows) {
      if (slots_[arrow.from].label.empty()) slots_[arrow.from].label = arrow.label;
    }
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      slots_[i].width = std::max(box_width(i), text_width(slots_[i].label, 61));
    }
    assign_rows();
    for (const Picture::Arrow& arrow : picture.arrows) routes_.push_back(route(arrow));
    place();
  }

  [[nodiscard]] int box_width(std::size_t box) const {
    return 24 + std::max(text_width(picture_.boxes[box].title, 73), text_width(picture_.boxes[box].detail, 61));
  }
  [[nodiscard]] const Slot& slot(std::size_t index) const { return slots_[index]; }
  [[nodiscard]] int top(std::size_t index) const { return margin + (slots_[index].row * row_height); }
  [[nodiscard]] const std::vector<std::size_t>& route_of(std::size_t arrow) const { return routes_[arrow]; }
  [[nodiscard]] int width() const { return width_ + (2 * margin); }
  [[nodiscard]] int height() const { return (2 * margin) + box_height + (last_row_ * row_height); }

 private:
  // Each box goes beneath all that feed it. In a cycle, the first that is left goes next.
  void assign_rows() {
    std::vector<bool> is_placed(slots_.size());
    const auto waits = [&](std::size_t box) {
      return std::ranges::any_of(picture_.arrows,
                                 [&](const auto& arrow) { return arrow.to == box && !is_placed[arrow.from]; });
    };
    std::vector<std::size_t> left(slots_.size());
    std::iota(left.begin(), left.end(), std::size_t{0});
    while (!left.empty()) {
      auto next = std::ranges::find_if_not(left, waits);
      if (next == left.end()) next = left.begin();
      for (const Picture::Arrow& arrow : picture_.arrows) {
        if (arrow.to != *next || !is_placed[arrow.from]) continue;
        slots_[*next].row = std::max(slots_[*next].row, slots_[arrow.from].row + 1);
      }
      last_row_ = std::max(last_row_, slots_[*next].row);
      is_placed[*next] = true;
      left.erase(next);
    }
    // What nothing feeds sinks to its first reader.
    for (std::size_t box = 0; box < slots_.size(); ++box) {
      if (slots_[box].row > 0) continue;
      int first_reader = last_row_ + 1;
      for (const Picture::Arrow& arrow : picture_.arrows) {
        if (arrow.from == box) first_reader = std::min(first_reader, slots_[arrow.to].row);
      }
      slots_[box].row = std::max(first_reader - 1, 0);
    }
  }

  std::vector<std::size_t> route(const Picture::Arrow& arrow) {
    std::vector<std::size_t> steps{arrow.from};
    for (int row = slots_[arrow.from].row + 1; row < slots_[arrow.to].row; ++row) {
      steps.push_back(slots_.size());
      slots_.push_back({.row = row, .width = gap});
    }
    steps.push_back(arrow.to);
    for (std::size_t i = 1; i < steps.size(); ++i) {
      slots_[steps[i - 1]].below.push_back(steps[i]);
      slots_[steps[i]].above.push_back(steps[i - 1]);
    }
    return steps;
  }

  // Sorts a row by where its neighbours are, which undoes most crossings, and centres it on 0.
  void arrange(int row, std::vector<std::size_t> Slot::* neighbours) {
    std::vector<std::pair<int, std::size_t>> members;
    int width = -gap;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].row != row) continue;
      const std::vector<std::size_t>& others = slots_[i].*neighbours;
      int sum = 0;
      for (const std::size_t other : others) sum += slots_[other].x;
      members.emplace_back(others.empty() ? slots_[i].x : sum / static_cast<int>(others.size()), i);
      width += slots_[i].width + gap;
    }
    std::ranges::sort(members);
    int x = -width / 2;
    for (const auto& [wish, i] : members) {
      slots_[i].x = x + (slots_[i].width / 2);
      x += slots_[i].width + gap;
    }
    width_ = std::max(width_, width);
  }

  void place() {
    for (int row = 0; row <= last_row_; ++row) arrange(row, &Slot::above);
    for (int row = last_row_; row >= 0; --row) arrange(row, &Slot::below);
    for (Slot& each : slots_) each.x += width() / 2;
  }

  const Picture& picture_;
  std::vector<Slot> slots_;
  std::vector<std::vector<std::size_t>> routes_;
  int last_row_ = 0;
  int width_ = 0;
};

std::string path_of(const Arrangement& layout, const std::vector<std::size_t>& steps) {
  int x = layout.slot(steps.front()).x;
  int y = layout.top(steps.front()) + box_height;
  std::string path = fmt::format("M{} {}", x, y + (layout.slot(steps.front()).label.empty() ? 0 : label_height));
  for (std::size_t i = 1; i < steps.size(); ++i) {
    const bool is_last = i + 1 == steps.size();
    int next_x = layout.slot(steps[i]).x;
    // Arrows that meet in a box land apart, each on its own side.
    if (is_last)
      next_x +=
          std::clamp((x - next_x) / 4, 14 - (layout.box_width(steps[i]) / 2), (layout.box_width(steps[i]) / 2) - 14);
    const int next_y = layout.top(steps[i]);
    path += fmt::format("C{} {} {} {} {} {}", x, y + 32, next_x, next_y - 22, next_x, next_y - 5);
    x = next_x;
    y = next_y + box_height;
    path += is_last ? "v4m-4-5l4 5 4-5" : fmt::format("V{}", y);
  }
  return path;
}

}  // namespace

std::string svg_of(const Picture& picture) {
  static constexpr std::array kinds{"node", "port", "port", "constant", "omitted"};
  static constexpr std::array marks{"", " trail", " subject"};
  const Arrangement layout(picture);
  std::string out =
      fmt::format(R"(<svg role="img" aria-label="The nodes around the finding" width="{0}" viewBox="0 0 {0} {1}">)",
                  layout.width(), layout.height());
  const auto is_marked = [&](std::size_t box) { return picture.boxes[box].mark != Picture::Mark::none; };
  for (std::size_t i = 0; i < picture.arrows.size(); ++i) {
    const Picture::Arrow& arrow = picture.arrows[i];
    out += fmt::format(R"(<path{} d="{}"/>)", is_marked(arrow.from) && is_marked(arrow.to) ? R"( class="trail")" : "",
                       path_of(layout, layout.route_of(i)));
  }
  for (std::size_t i = 0; i < picture.boxes.size(); ++i) {
    const Picture::Box& box = picture.boxes[i];
    const int width = layout.box_width(i);
    out += fmt::format(R"svg(<g class="{}{}" transform="translate({} {})"><rect x="{}" width="{}" height="{}"/>)svg",
                       kinds.at(static_cast<std::size_t>(box.kind)), marks.at(static_cast<std::size_t>(box.mark)),
                       layout.slot(i).x, layout.top(i), -width / 2, width, box_height);
    out += fmt::format(R"(<text class="title" y="{}">{}</text>)", box.detail.empty() ? 23 : 16, markup_text(box.title));
    if (!box.detail.empty()) out += fmt::format(R"(<text y="30">{}</text>)", markup_text(box.detail));
    if (const std::string_view label = layout.slot(i).label; !label.empty()) {
      out += fmt::format(R"(<text y="{}">{}</text>)", box_height + 13, markup_text(label));
    }
    out += "</g>";
  }
  return out + "</svg>";
}

}  // namespace onnxlint::reporters::html
