#include "linter/engine/picture.h"

#include <algorithm>
#include <ranges>

#include "linter/model/wording.h"
#include "linter/shapes/inference.h"
#include "linter/structure/scopes.h"
#include "linter/text/characters.h"
#include "linter/text/printable.h"
#include "linter/text/secrets.h"

namespace onnxlint {
namespace {

using Kind = Picture::Kind;
using Mark = Picture::Mark;

constexpr std::size_t most_neighbours = 4;
constexpr std::size_t most_boxes_for_context = 9;
constexpr std::size_t trail_ends = 4;
constexpr std::size_t most_reads_followed = 32;
constexpr std::size_t longest_label = 40;
constexpr std::size_t longest_searched = 4096;

// Names differ at their end, so that is what stays. A secret could not be told once its prefix is cut off.
std::string label(std::string_view full_name) {
  const std::string masked =
      without_secrets(full_name.substr(full_name.size() - std::min(full_name.size(), longest_searched)));
  return masked.size() <= longest_label ? masked : "..." + std::string(tail_of(masked, longest_label - 3));
}

std::vector<const Value*> first_reads(const Node& node) {
  std::vector<const Value*> reads;
  for (const auto& values : {node.inputs, node.captures()}) {
    for (const Value* value : values | std::views::take(most_reads_followed)) {
      if (value && std::ranges::count(reads, value) == 0) reads.push_back(value);
    }
  }
  return reads;
}

bool is_constant(const Value& value) { return value.is_initializer() || is_constant_node(value.producer); }

class Drawing {
 public:
  explicit Drawing(const Inference& inference) : inference_(inference) {}

  std::uint32_t add(const Node& node, Mark mark = Mark::none) {
    const Kind kind = is_constant_node(&node) ? Kind::constant : Kind::node;
    return add({.node = &node}, {label(node.op->type), label(node.label()), kind, mark});
  }

  std::uint32_t add_origin(const Value& value, Mark mark = Mark::none) {
    if (value.producer) return add(*value.producer, mark);
    if (!value.is_defined()) return add({.origin = &value}, {label(value.name), "undefined", Kind::omitted, mark});
    const bool is_stored = value.is_initializer();
    return add({.origin = &value}, {label(value.name), is_stored ? "initializer" : "input",
                                    is_stored ? Kind::constant : Kind::input, mark});
  }

  void add_output(const Value& value, Mark mark = Mark::none) {
    add({.output = &value}, {label(value.name), "output", Kind::output, mark});
  }

  std::uint32_t add_omitted(std::size_t count, std::string_view noun, Mark mark = Mark::none) {
    parts_.emplace_back();
    picture_.boxes.push_back({count_of(count, noun), "", Kind::omitted, mark});
    return static_cast<std::uint32_t>(parts_.size() - 1);
  }

  void link(std::uint32_t from, std::uint32_t to) { picture_.arrows.push_back({from, to}); }

  void add_inputs(const Node& node) {
    const std::vector<const Value*> reads = first_reads(node);
    for (const Value* value : reads | std::views::take(most_neighbours)) add_origin(*value);
    if (reads.size() <= most_neighbours) return;
    const std::size_t all = node.inputs.size() > most_reads_followed ? node.inputs.size() : reads.size();
    const std::uint32_t rest = add_omitted(all - most_neighbours, "more input");
    link(rest, add(node));
  }

  void add_readers(const Value& value) {
    if (value.is_output) add_output(value);
    for (const Use& use : value.uses | std::views::take(most_neighbours)) add(*use.node);
    if (value.uses.size() <= most_neighbours) return;
    const std::uint32_t rest = add_omitted(value.uses.size() - most_neighbours, "more reader");
    link(add_origin(value), rest);
  }

  // One step further along the flow of data, while there is room.
  void widen(const Node* centre) {
    const std::size_t count = parts_.size();
    for (std::size_t i = 0; i < count && parts_.size() < most_boxes_for_context; ++i) {
      const Node* node = parts_[i].node;
      if (!node || node == centre) continue;
      if (centre && node->id < centre->id) {
        const std::vector<const Value*> reads = first_reads(*node);
        const auto data = std::ranges::find_if(reads, [](const Value* value) { return !is_constant(*value); });
        if (data != reads.end()) add_origin(**data);
      } else if (const Value* output = node->first_output()) {
        if (output->is_output) add_output(*output);
        if (!output->uses.empty()) add(*output->uses.front().node);
      }
    }
  }

  Picture finish() && {
    for (std::uint32_t to = 0; to < parts_.size(); ++to) {
      if (parts_[to].output) connect(*parts_[to].output, to);
      if (!parts_[to].node) continue;
      for (const Value* value : first_reads(*parts_[to].node)) connect(*value, to);
    }
    return picture_.arrows.empty() ? Picture() : std::move(picture_);
  }

 private:
  // What a box stands for.
  struct Part {
    const Node* node = nullptr;
    const Value* origin = nullptr;
    const Value* output = nullptr;

    bool operator==(const Part&) const = default;
  };

  [[nodiscard]] std::uint32_t index_of(const Part& part) const {
    return static_cast<std::uint32_t>(std::ranges::find(parts_, part) - parts_.begin());
  }

  // The first mark that a part is given stands.
  std::uint32_t add(const Part& part, Picture::Box box) {
    const std::uint32_t index = index_of(part);
    if (index == parts_.size()) {
      parts_.push_back(part);
      picture_.boxes.push_back(std::move(box));
    }
    return index;
  }

  void connect(const Value& value, std::uint32_t to) {
    const std::uint32_t from = index_of(value.producer ? Part{.node = value.producer} : Part{.origin = &value});
    if (from == parts_.size()) return;
    const Facts& facts = inference_.of(value);
    picture_.arrows.push_back(
        {from, to, facts.rank() ? shortened(without_secrets(in_words(facts)), longest_label) : ""});
  }

  const Inference& inference_;
  std::vector<Part> parts_;
  Picture picture_;
};

// A long trail keeps its ends, and the subject with its two neighbours.
void add_trail(Drawing& drawing, std::span<const Node* const> trail, const Node* subject) {
  const auto subject_at = static_cast<std::size_t>(std::ranges::find(trail, subject) - trail.begin());
  std::size_t left_out = 0;
  std::uint32_t previous = 0;
  for (std::size_t i = 0; i < trail.size(); ++i) {
    const bool is_near_subject = i + 1 >= subject_at && i <= subject_at + 1;
    const bool is_near_end = i < trail_ends || i + trail_ends >= trail.size();
    if (!is_near_subject && !is_near_end && trail.size() > 3 * trail_ends) {
      ++left_out;
      continue;
    }
    const std::uint32_t box = drawing.add(*trail[i], Mark::trail);
    if (left_out > 0) {
      const std::uint32_t gap = drawing.add_omitted(std::exchange(left_out, 0), "more node", Mark::trail);
      drawing.link(previous, gap);
      drawing.link(gap, box);
    }
    previous = box;
  }
  for (const Value* value : first_reads(*trail.front()) | std::views::take(most_neighbours)) {
    if (value->is_required_input()) drawing.add_origin(*value, Mark::trail);
  }
  for (const Value* value : trail.back()->outputs | std::views::take(most_neighbours)) {
    if (value && value->is_output) drawing.add_output(*value, Mark::trail);
  }
}

}  // namespace

Picture draw_picture(Analyses& analyses, const Site& site, std::span<const Node* const> trail) {
  const Value* value = site.declaration ? site.declaration->value : site.value;
  if (!site.node && !value && trail.empty()) return {};
  const Node* node = site.node || !value ? site.node : value->producer;
  Drawing drawing(analyses.get<Inference>());
  if (site.declaration && node && value->is_output) {
    drawing.add_output(*value, Mark::subject);
    drawing.add(*node, trail.empty() ? Mark::none : Mark::trail);
  } else if (node) {
    drawing.add(*node, Mark::subject);
  } else if (value) {
    drawing.add_origin(*value, Mark::subject);
  }
  if (!trail.empty()) add_trail(drawing, trail, node);
  if (node) drawing.add_inputs(*node);
  if (value) drawing.add_readers(*value);
  if (trail.empty()) drawing.widen(node);
  return std::move(drawing).finish();
}

}  // namespace onnxlint
