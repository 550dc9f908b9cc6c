#include "linter/axes/tokens/visibility.h"

#include <algorithm>
#include <array>

#include "linter/axes/names.h"
#include "linter/axes/second_inference.h"
#include "linter/axes/states.h"
#include "linter/axes/tokens/token_flow.h"
#include "linter/structure/liveness.h"

namespace onnxlint::axes {
namespace {

// Sizes that the width of a layer is unlikely to have.
constexpr std::int64_t some_tokens = 5;
constexpr std::int64_t cached_tokens = 2;
constexpr std::size_t most_masks = 3;
constexpr std::size_t most_inputs = 1024;

// What a mask holds for a token and for padding.
struct Convention {
  double token = 1;
  double padding = 0;
};

class Trials {
 public:
  explicit Trials(Analyses& analyses)
      : analyses_(analyses),
        graph_(*analyses.model().graph),
        declared_(analyses.get<Inference>()),
        states_(analyses.get<States>()),
        cache_(states_.is_decoder() ? states_.first_growing() : nullptr) {
    for (const ValueInfo& input : graph_.inputs) {
      if (!input.value->is_required_input() || dims(input).size() != 2 || !says_padding_mask(input.name)) continue;
      if (masks_.size() < most_masks) masks_.push_back(&input);
    }
    if (!cache_ && masks_.empty()) return;
    const auto is_repeated = [](const ValueInfo& input) { return input.value->is_redefined; };
    if (graph_.inputs.size() > most_inputs || std::ranges::any_of(graph_.inputs, is_repeated)) return;
    if (std::ranges::any_of(declared_.faults(), &Fault::is_certain) || !affords_second_inference(analyses)) return;
    GivenSizes given;
    for (const ValueInfo& input : graph_.inputs) {
      if (input.value->is_required_input() && is_about_tokens(input))
        given.inputs.push_back({std::string(input.name), sizes_for(input)});
    }
    inference_.emplace(analyses, std::move(given));
    // An input with more elements than can be counted loses its shape.
    const auto is_lost = [&](const ValueInfo& input) { return sizes(input).size() != dims(input).size(); };
    if (std::ranges::any_of(graph_.inputs, is_lost)) inference_.reset();
  }

  [[nodiscard]] std::span<const ValueInfo* const> masks() const {
    return inference_ ? masks_ : std::span<const ValueInfo* const>();
  }

  void try_later_tokens(Visibility& found) const {
    if (!inference_ || !cache_ || new_count() < 2 || new_count() > Grid::most_cells) return;
    Scenario scenario = unmarked();
    scenario.tokens = {.length = cached_tokens + new_count()};
    scenario.new_tokens = new_count();
    mark(scenario, *states_.new_tokens(), 1, new_count() - 1);
    const TokenFlow flow(analyses_, *inference_, scenario);
    found.of_later_tokens = leak_in(flow);
    found.blind_attention = flow.blind_attention();
    // A mask of another length may be what the count rightly comes from.
    const auto is_understood = [&](const ValueInfo& input) {
      return !has_word(input.name, {"mask"}) || says_encoder(input.name) || covers_cache(input);
    };
    if (std::ranges::all_of(graph_.inputs, is_understood)) found.miscount = flow.miscount();
  }

  // Unless its name settles what it holds, the mask must fail in every way that it can be meant.
  [[nodiscard]] Visibility::Leak try_padding(const ValueInfo& mask) const {
    const bool is_real = is_float(declared_.of(mask.value).element);
    std::vector<Convention> conventions{{1, 0}};
    if (!has_word(mask.name, {"attention"}) || declared_.of(mask.value).element == ElementType::boolean || is_real)
      conventions.push_back({0, 1});
    if (is_real) conventions.push_back({0, -10'000});
    Visibility::Leak first;
    for (const Convention& convention : conventions) {
      const std::optional<Scenario> scenario = padded(mask, convention);
      Visibility::Leak leak = scenario ? leak_in(TokenFlow(analyses_, *inference_, *scenario)) : Visibility::Leak();
      if (!leak.node) return {};
      if (!first.node) first = std::move(leak);
    }
    return first;
  }

 private:
  [[nodiscard]] Dims dims(const ValueInfo& input) const { return Operands::dims_of(declared_.of(input.value)); }
  [[nodiscard]] Extents sizes(const ValueInfo& input) const {
    return GridOperands::numbers(Operands::dims_of(inference_->of(input.value)));
  }
  [[nodiscard]] std::int64_t new_count() const { return sizes(*states_.new_tokens())[1]; }

  // Images and sound keep their free sizes, since a small one may not run.
  [[nodiscard]] bool is_about_tokens(const ValueInfo& input) const {
    if (dims(input).empty() || !input.type || !input.type->shape) return false;
    return !is_float(declared_.of(input.value).element) || states_.of(input) || &input == states_.new_tokens() ||
           says_encoder(input.name) || has_word(input.name, {"mask"}) ||
           std::ranges::any_of(masks_, [&](const ValueInfo* mask) { return tokens_behind(*mask) == &input; });
  }

  [[nodiscard]] bool covers_cache(const ValueInfo& input) const {
    if (!cache_ || !has_word(input.name, {"mask"}) || says_encoder(input.name) || is_lengthened(*input.value))
      return false;
    return has_word(input.name, {"decoder"}) == has_word(states_.new_tokens()->name, {"decoder"});
  }

  [[nodiscard]] Extents sizes_for(const ValueInfo& input) const {
    const Dims declared = dims(input);
    const State* state = states_.of(input);
    const bool has_batch_name =
        std::ranges::any_of(declared, [](const Expr& size) { return says_batch(in_words(size)); });
    Extents chosen;
    for (std::size_t axis = 0; axis < declared.size(); ++axis) {
      std::int64_t size = some_tokens;
      if (has_batch_name ? says_batch(in_words(declared[axis])) : axis == 0 && declared.size() > 1) size = 1;
      if (state && state->axis == axis) size = cached_tokens;
      if (axis + 1 == declared.size() && covers_cache(input))
        size = cached_tokens + std::min(cache_->added_length.number().value_or(some_tokens), Grid::most_cells);
      chosen.push_back(declared[axis].number().value_or(size));
    }
    return chosen;
  }

  // The one input whose tokens the mask speaks of.
  [[nodiscard]] const ValueInfo* tokens_behind(const ValueInfo& mask) const {
    const auto side = [](std::string_view name) { return std::pair(says_encoder(name), has_word(name, {"decoder"})); };
    std::vector<const ValueInfo*> fitting;
    for (const ValueInfo& input : graph_.inputs) {
      const Dims own = dims(input);
      if (own.size() < 2 || own.size() > 3 || !own[1].is(dims(mask)[1]) || side(input.name) != side(mask.name))
        continue;
      if (!input.value->is_required_input() || has_word(input.name, {"mask", "masks", "position", "type", "segment"}))
        continue;
      if (input.name.ends_with("input_ids")) return &input;
      fitting.push_back(&input);
    }
    return fitting.size() == 1 ? fitting.front() : nullptr;
  }

  [[nodiscard]] Scenario unmarked() const {
    Scenario scenario;
    for (const ValueInfo& input : graph_.inputs) {
      const bool is_real = is_float(declared_.of(input.value).element);
      const Extents own = sizes(input);
      if (!input.value->is_required_input() || own.empty()) continue;
      if (std::ranges::count(masks_, &input) > 0) {
        if (!is_real || has_word(input.name, {"attention"})) scenario.inputs[input.value] = Grid(Cell::exactly(1));
      } else if (!is_real && has_word(input.name, {"position"})) {
        Extents extents(own.size(), 1);
        extents.back() = own.back();
        scenario.inputs[input.value] = Grid::build(std::move(extents), [&](Index index) {
          return Cell::exactly(static_cast<double>(index.back() + (cache_ ? cached_tokens : 0)));
        });
      } else if (is_real && !has_word(input.name, {"mask", "bias"}) && (own.size() == 3 || states_.of(input))) {
        scenario.inputs[input.value] = Grid(Cell::near());
      }
    }
    return scenario;
  }

  // One value on one axis of the input, and another at the rest.
  [[nodiscard]] Grid set_apart(const ValueInfo& input, std::size_t axis, std::int64_t position, Cell one,
                               Cell rest) const {
    Extents extents(dims(input).size(), 1);
    extents[axis] = sizes(input)[axis];
    return Grid::build(std::move(extents), [&](Index index) { return index[axis] == position ? one : rest; });
  }

  void mark(Scenario& scenario, const ValueInfo& input, std::size_t axis, std::int64_t position) const {
    const Cell rest = is_float(declared_.of(input.value).element) ? Cell::near() : Cell();
    scenario.inputs[input.value] = set_apart(input, axis, position, rest.with_marks_of({.is_marked = true}), rest);
  }

  // A decoder is padded on the left, and all else on the right.
  [[nodiscard]] std::optional<Scenario> padded(const ValueInfo& mask, const Convention& convention) const {
    Scenario scenario = unmarked();
    const std::int64_t length = sizes(mask)[1];
    const bool is_on_left = covers_cache(mask);
    const ValueInfo* tokens = is_on_left ? nullptr : tokens_behind(mask);
    if (length < 2 || (is_on_left ? length != cached_tokens + new_count() : !tokens)) return std::nullopt;
    const std::int64_t position = is_on_left ? 0 : length - 1;
    scenario.tokens = {.length = length, .is_any_softmax = !is_on_left};
    scenario.inputs[mask.value] =
        set_apart(mask, 1, position, Cell::exactly(convention.padding), Cell::exactly(convention.token));
    if (tokens) mark(scenario, *tokens, 1, position);
    for (const State& state : states_.all()) {
      if (is_on_left && state.grows()) mark(scenario, *state.input, *state.axis, 0);
    }
    return scenario;
  }

  [[nodiscard]] Visibility::Leak leak_in(const TokenFlow& flow) const {
    Visibility::Leak leak;
    for (const ValueInfo& output : graph_.outputs) {
      const Node* node = flow.leak_into(*output.value);
      if (!node) continue;
      if (!leak.node || node->id < leak.node->id) leak.node = node;
      leak.outputs.push_back(&output);
    }
    return leak;
  }

  Analyses& analyses_;
  const Graph& graph_;
  const Inference& declared_;
  const States& states_;
  const State* cache_;  // Null unless the model is a decoder.
  std::vector<const ValueInfo*> masks_;
  std::optional<Inference> inference_;  // At the sizes of the trials; absent if there are none to make.
};

}  // namespace

Visibility::Visibility(Analyses& analyses) {
  const Trials trials(analyses);
  trials.try_later_tokens(*this);
  for (const ValueInfo* mask : trials.masks()) {
    // `unused-input` reports one that nothing reads.
    if (!analyses.get<Liveness>().is_live(*mask->value)) continue;
    if (Leak leak = trials.try_padding(*mask); leak.node) ignored_masks.push_back({mask, std::move(leak)});
  }
}

}  // namespace onnxlint::axes
