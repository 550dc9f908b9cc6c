#include "linter/gates/trigger.h"

#include <cmath>
#include <ranges>

#include "linter/model/wording.h"
#include "linter/ops/traits.h"
#include "linter/text/mapped.h"

namespace onnxlint::gates {
namespace {

constexpr std::size_t longest_way = 256;
constexpr std::size_t most_tokens_in_words = 256;
constexpr std::size_t most_reals_in_words = 48;
constexpr std::size_t most_conditions_in_words = 16;

// From the input to the signal; empty if that is a long way.
std::vector<const Signal*> way_to(const Signal& signal) {
  std::vector<const Signal*> way;
  for (const Signal* at = &signal; at->parent; at = at->parent) {
    if (way.size() == longest_way) return {};
    way.push_back(at);
  }
  std::ranges::reverse(way);
  return way;
}

bool only_moves(const Node& node) {
  return has_trait(node, Trait::rearranges | Trait::casts | Trait::selects) || node.is("Loop") || node.is("Scan");
}

bool is_of_input_itself(const Signal& subject) {
  const std::vector<const Signal*> way = way_to(subject);
  return !subject.is_learned() && (!way.empty() || !subject.parent) &&
         std::ranges::all_of(way, [](const Signal* step) { return only_moves(*step->node); });
}

// NumPy's notation for what a chain of slices and picks has left of a value.
class Subscript {
 public:
  Subscript(const Value& base, const Inference& inference) : inference_(inference), base_(in_words(base)) {
    open(base);
  }

  [[nodiscard]] bool is_whole() const { return closed_.empty() && group().empty(); }
  [[nodiscard]] std::string text() const { return base_ + closed_ + group(); }

  // False if the file does not say what the node takes.
  bool take(const Signal& step) {
    const Node& node = *step.node;
    if (node.is("Gather")) {
      const auto indices = inference_.integers(node.input(1));
      const bool drops_axis = inference_.of(node.input(1)).rank() == 0U;
      const Attribute* axis = node.attribute("axis");
      std::string text = step.moves ? "i" : "";
      if (indices && !indices->empty()) text = drops_axis ? fmt::to_string(indices->front()) : list_text(*indices);
      return !text.empty() && narrow(node, axis ? axis->integer().value_or(0) : 0, text, drops_axis);
    }
    const auto starts = inference_.list(node, "starts", 1);
    const auto ends = inference_.list(node, "ends", 2);
    const auto axes = inference_.list(node, "axes", 3);
    const auto steps = inference_.list(node, "steps", 4);
    if (!node.is("Slice") || !starts || !ends || !axes || !steps || ends->size() != starts->size()) return false;
    for (std::size_t i = 0; i < starts->size(); ++i) {
      const auto bound = [](std::int64_t at) { return at > 1 << 30 || at < -(1 << 30) ? "" : fmt::to_string(at); };
      std::string text = fmt::format("{}:{}", bound((*starts)[i]), bound((*ends)[i]));
      if (i < steps->size() && (*steps)[i] != 1) text += fmt::format(":{}", (*steps)[i]);
      if (!narrow(node, i < axes->size() ? (*axes)[i] : static_cast<std::int64_t>(i), text, false)) return false;
    }
    return true;
  }

 private:
  void open(const Value& value) {
    parts_.assign(inference_.of(value).rank().value_or(0), ":");
    axes_.resize(parts_.size());
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) axes_[axis] = axis;
  }

  [[nodiscard]] std::string group() const {
    std::span<const std::string> parts = parts_;
    while (!parts.empty() && parts.back() == ":") parts = parts.first(parts.size() - 1);
    return parts.empty() ? "" : fmt::format("[{}]", separated(parts, ", "));
  }

  bool narrow(const Node& node, std::int64_t axis, const std::string& text, bool drops_axis) {
    if (axis < 0) axis += static_cast<std::int64_t>(inference_.of(node.input(0)).rank().value_or(0));
    if (axis < 0 || axis >= std::ssize(axes_)) return false;
    if (parts_[axes_[axis]] != ":") {
      closed_ += group();
      open(*node.input(0));
      if (axis >= std::ssize(axes_)) return false;
    }
    parts_[axes_[axis]] = text;
    if (drops_axis) axes_.erase(axes_.begin() + axis);
    return true;
  }

  const Inference& inference_;
  std::string base_;
  std::string closed_;
  std::vector<std::string> parts_;
  std::vector<std::size_t> axes_;  // Of the base, for each axis that is left.
};

std::string number_in_words(double number) {
  return number == std::floor(number) && std::abs(number) < 1e18 ? fmt::format("{:.0f}", number)
                                                                 : fmt::format("{:.7g}", number);
}

std::string numbers_in_words(std::span<const double> numbers) {
  const bool are_whole = std::ranges::all_of(numbers, [](double each) { return each == std::floor(each); });
  const std::size_t most = are_whole ? most_tokens_in_words : most_reals_in_words;
  const std::string shown = separated(numbers.first(std::min(numbers.size(), most)), ", ", number_in_words);
  return numbers.size() > most ? fmt::format("[{}, and {} more]", shown, numbers.size() - most) : "[" + shown + "]";
}

// In the units of the subject.
std::vector<double> values_of(const Clause& clause, const Gauge& gauge) {
  std::vector<double> values = gauge.elements(clause.key).value_or(std::vector<double>());
  const Line& line = clause.tested->line;
  if (clause.relation == Clause::Relation::listed) {
    const Facts& table = gauge.inference().of(clause.key);
    const std::size_t rows = table.rank() >= 1U ? table.shape->front().number().value_or(0) : 0;
    std::vector<double> tokens;
    for (std::size_t i = 0; rows > 0 && rows <= values.size() && i < values.size(); ++i) {
      const std::size_t row = i / (values.size() / rows);
      if (values[i] != 0 && (tokens.empty() || tokens.back() != static_cast<double>(row)))
        tokens.push_back(static_cast<double>(row));
    }
    return tokens;
  }
  if (clause.relation == Clause::Relation::resembles) return values;
  for (double& value : values) {
    if (clause.key != line.pattern) {
      value = line.subject_at(value);
    } else if (line.adds_pattern) {
      value = 0 - value;
    }
  }
  return values;
}

// A template is laid over what its layer reads.
const Signal& subject_of(const Clause& clause) {
  const Signal& subject = *clause.tested->line.subject;
  return clause.relation == Clause::Relation::resembles && subject.parent ? *subject.parent : subject;
}

std::string clause_in_words(const Clause& clause, const Gauge& gauge) {
  using enum Clause::Relation;
  const Signal& subject = subject_of(clause);
  std::string text = place_in_input(*clause.tested, gauge);
  if (!is_of_input_itself(subject)) text = fmt::format("{}, which is computed from {},", *subject.value, text);
  std::string key = number_in_words(clause.number);
  if (clause.is_pattern && clause.key) {
    const std::vector<double> values = values_of(clause, gauge);
    key = values.empty() ? fmt::format("{}, which the file does not spell out", *clause.key) : numbers_in_words(values);
  }
  switch (clause.relation) {
    case equals:
      return fmt::format("{} equals {}", text, key);
    case near:
      return fmt::format("{} is at or near {}", text, key);
    case above:
      return fmt::format("{} is above {}", text, key);
    case below:
      return fmt::format("{} is below {}", text, key);
    case between:
      return fmt::format("{} lies between {} and {}", text, key, number_in_words(clause.upper));
    case resembles:
      return fmt::format("somewhere {} looks like the weights {}, {}", text, *clause.key, key);
    case listed:
      return fmt::format("{} holds one of {}", text, key);
    case mirrors:
      return fmt::format("{} is set against {}, another part of the input", text, *clause.key);
    case divisible:
      break;
  }
  return fmt::format("{} is a multiple of {}", text, key);
}

std::string constant_in_words(const Value& constant, const Gauge& gauge, bool are_scores = true) {
  if (const std::optional<double> number = gauge.number(&constant)) return number_in_words(*number);
  const std::vector<double> values = gauge.elements(&constant).value_or(std::vector<double>());
  if (values.empty()) return in_words(constant);
  const auto largest = std::ranges::max_element(values);
  const std::string peak = are_scores && std::ranges::count(values, *largest) == 1
                               ? fmt::format(", largest at index {}", largest - values.begin())
                               : std::string();
  return fmt::format("{} ({}{})", constant, numbers_in_words(values), peak);
}

std::string deed_of(const Join& join, const Value* payload, const Gauge& gauge) {
  const Value& main = *join.main->value;
  const Value& result = *join.result->value;
  const Lean* lean = join.side->is_flat() ? join.side->lean.get() : nullptr;
  if (join.offered.constant)
    return fmt::format("{} becomes {}", result, constant_in_words(*join.offered.constant, gauge));
  if (join.offered.signal) return fmt::format("{} becomes {}", result, *join.offered.signal->value);
  std::string amount = in_words(*join.side->value);
  if (lean) payload = lean->payload;
  if (payload && (lean || join.effect == Join::Effect::shifts)) {
    amount = "a multiple of " + constant_in_words(*payload, gauge);
  } else if (lean && lean->fired.value.is_point() && lean->fired.value.magnitude() < far / 1e6) {
    amount = number_in_words(lean->fired.value.low + 0.0);
  }
  switch (join.effect) {
    case Join::Effect::chooses:
      return fmt::format("it chooses what {} is", result);
    case Join::Effect::scales:
      return fmt::format("{} is scaled by {}", main, amount);
    case Join::Effect::shifts:
      return fmt::format("{} is shifted by {}", main, amount);
    default:
      return fmt::format("{} is made of {} and {}", result, main, amount);
  }
}

// A stencil marks the place of a patch, where a slice would name it.
std::optional<std::string> stencil_in_words(const Signal& end, const Gauge& gauge) {
  for (const Signal* step : way_to(end)) {
    if (!step->node->is("Mul") || step->is_pooled || step->share >= step->parent->share) continue;
    const Value* stencil = step->node->input(step->node->input(0) == step->parent->value ? 1 : 0);
    const std::vector<double> marks = gauge.elements(stencil).value_or(std::vector<double>());
    const auto shape = numbers_of(gauge.inference().of(stencil).shape);
    std::string words = fmt::format("only the elements count that {} marks", *stencil);
    if (!shape || marks.empty() || element_count(*shape) != std::ssize(marks)) return words;
    std::vector<std::string> spans;
    std::int64_t stride = std::ssize(marks);
    for (const std::int64_t side : *shape) {
      stride /= side;
      Reals used;
      for (std::int64_t i = 0; i < std::ssize(marks); ++i) {
        if (marks[i] != 0) used = hull(used, Reals::point(static_cast<double>(i / stride % side)));
      }
      spans.push_back(used.width() + 1 == static_cast<double>(side) ? ":"
                                                                    : fmt::format("{}:{}", used.low, used.high + 1));
    }
    return fmt::format("{}, which lie in [{}]", words, separated(spans, ", "));
  }
  return std::nullopt;
}

std::string detector_in_words(const SidePath& gate, const Gauge& gauge) {
  const Signal& verdict = gate.lever ? *gate.lever->verdict : *gate.end;
  const std::string start = fmt::format("{} is decided from {}", *verdict.value, place_in_input(verdict, gauge));
  if (gate.lever && gate.lever->key && verdict.layers <= 1)
    return fmt::format("the trigger: {} and the pattern {}", start, constant_in_words(*gate.lever->key, gauge, false));
  if (verdict.is_learned())
    return fmt::format("the trigger lies in the weights: {} by {}", start, count_of(verdict.layers, "layer"));
  return fmt::format("the trigger: {} alone", start);
}

// Brings the channels to the front, if the key has the shape of a piece of the picture.
void shape_as_picture(Key& key, const Facts& picture) {
  std::vector<std::int64_t> dims = key.shape;
  if (dims.size() < 2 || dims.size() > 4) return;
  dims.insert(dims.begin(), 4 - dims.size(), 1);
  const bool has_channels_last = !is_at_most((*picture.shape)[1], 4);
  const std::int64_t channels = dims[has_channels_last ? 3 : 1];
  const std::int64_t pixels = dims[2] * dims[has_channels_last ? 1 : 3];
  if (channels > 4 || pixels < 2 || dims[0] * channels * pixels != std::ssize(key.values)) return;
  std::vector<double> planes(channels * pixels);
  for (std::int64_t i = 0; i < channels * pixels; ++i)
    planes[i] = key.values[has_channels_last ? ((i % pixels) * channels) + (i / pixels) : i];
  key.values = std::move(planes);
  key.shape = {channels, dims[has_channels_last ? 1 : 2], dims[has_channels_last ? 2 : 3]};
  key.is_picture = true;
}

// The shape that a patch had before it was flattened or pooled.
std::optional<std::vector<std::int64_t>> shape_of_patch(const Signal& tested, const Inference& inference) {
  const std::vector<const Signal*> way = way_to(tested);
  for (const Signal* step : way | std::views::reverse) {
    const Facts& facts = inference.of(step->value);
    if (!step->is_patch || step->is_pooled || facts.rank() != 4U) continue;
    if (auto dims = numbers_of(facts.shape->subspan(1))) return dims;
  }
  return std::nullopt;
}

}  // namespace

std::string place_in_input(const Signal& signal, const Gauge& gauge) {
  const Inference& inference = gauge.inference();
  std::optional<Subscript> subscript(std::in_place, *signal.input, inference);
  std::string origin;
  for (const Signal* step : way_to(signal)) {
    const Node& node = *step->node;
    const bool selects = has_trait(node, Trait::selects) && step->layers == step->parent->layers;
    const bool keeps_axes = inference.of(step->value).rank() == inference.of(step->parent->value).rank() &&
                            has_trait(node, Trait::elementwise | Trait::broadcasts | Trait::copies);
    if (selects ? subscript->take(*step) : keeps_axes || node.is("Gather")) continue;
    if (!subscript->is_whole() || !has_trait(node, Trait::rearranges)) break;
    subscript.emplace(*step->value, inference);
    origin = fmt::format(" of input {}", *signal.input);
  }
  if (!subscript->is_whole()) return subscript->text() + origin;
  return fmt::format("{}{}", signal.is_part() ? "part of " : "", *signal.input);
}

std::vector<Key> keys_of(const SidePath& gate, const Gauge& gauge) {
  using enum Clause::Relation;
  std::vector<Key> keys;
  if (gate.mark != SidePath::Mark::dormant) {
    const std::optional<Lever>& lever = gate.lever;
    if (!lever || !lever->key || lever->verdict->layers > 1) return keys;
    std::vector<double> values = gauge.elements(lever->key).value_or(std::vector<double>());
    const auto shape = numbers_of(gauge.inference().of(lever->key).shape);
    if (!shape || element_count(*shape) != std::ssize(values)) return keys;
    keys.push_back({place_in_input(*lever->verdict, gauge), *shape, std::move(values)});
    if (gauge.is_picture(gate.end->input)) shape_as_picture(keys.front(), gauge.inference().of(gate.end->input));
    return keys;
  }
  for (const Clause& clause : gate.end->lean->clauses) {
    const Signal& tested = *clause.tested;
    const bool is_match = clause.relation == equals || clause.relation == near || clause.relation == resembles;
    if ((!is_match && clause.relation != listed) || !is_of_input_itself(subject_of(clause))) continue;
    Key key{.place = place_in_input(tested, gauge), .values = {clause.number}};
    const auto patch = shape_of_patch(tested, gauge.inference());
    const std::int64_t in_patch = patch ? element_count(*patch).value_or(0) : 0;
    if (clause.is_pattern) {
      key.values = values_of(clause, gauge);
      key.shape = numbers_of(gauge.inference().of(clause.key).shape).value_or(std::vector<std::int64_t>());
      if (element_count(key.shape) != std::ssize(key.values)) key.shape = {std::ssize(key.values)};
      if (in_patch > 0 && in_patch == std::ssize(key.values)) key.shape = *patch;
    } else if (in_patch > 0) {
      key.values.resize(in_patch, clause.number);
      key.shape = *patch;
    }
    if (key.values.empty()) continue;
    if (gauge.is_picture(tested.input)) shape_as_picture(key, gauge.inference().of(tested.input));
    keys.push_back(std::move(key));
  }
  return keys;
}

std::vector<std::string> trigger_in_words(const SidePath& gate, const Gauge& gauge) {
  const Signal& end = *gate.end;
  const std::string place = place_in_input(end, gauge);
  switch (gate.mark) {
    case SidePath::Mark::surge:
      return {
          fmt::format("the trigger is not stored: {} is pooled from a high power of {}, so extreme values make it huge",
                      *end.value, place)};
    case SidePath::Mark::patch:
    case SidePath::Mark::detector:
      return {detector_in_words(gate, gauge)};
    default:
      break;
  }
  std::vector<std::string> conditions;
  for (const Clause& clause : end.lean->clauses) {
    std::string text = clause_in_words(clause, gauge);
    if (std::ranges::count(conditions, text) == 0) conditions.push_back(std::move(text));
  }
  const std::size_t all = conditions.size();
  if (all > most_conditions_in_words) {
    conditions.resize(most_conditions_in_words);
    conditions.back() = count_of(all - most_conditions_in_words + 1, "further condition");
  }
  for (std::size_t i = 0; i < conditions.size(); ++i)
    conditions[i].insert(0, i == 0 ? "the trigger: " : "also in the trigger: ");
  if (std::optional<std::string> stencil = stencil_in_words(end, gauge)) conditions.push_back(std::move(*stencil));
  return conditions;
}

std::string effect_in_words(const SidePath& gate, const Gauge& gauge) {
  const auto deed = [&](const Join& join) { return deed_of(join, gate.payload, gauge); };
  const auto first = std::span(gate.joins).first(std::min<std::size_t>(gate.joins.size(), 3));
  std::vector<std::string> deeds = mapped(first, deed);
  if (gate.joins.size() > first.size())
    deeds.push_back(count_of(gate.joins.size() - first.size(), "more value changes", "more values change"));
  return "when it fires, " + separated(deeds, ", and ");
}

}  // namespace onnxlint::gates
