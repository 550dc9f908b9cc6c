#include "linter/axes/states.h"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>

#include "linter/axes/names.h"
#include "linter/axes/operands.h"
#include "linter/ops/traits.h"

namespace onnxlint::axes {
namespace {

constexpr std::size_t most_values_searched = 48;

// An input of a layer, and the output in which the layer hands it on.
struct Handover {
  std::size_t input = 0;
  std::size_t output = 0;
};

std::vector<Handover> handovers_of(const Node& node) {
  const std::string_view type = node.op->type;
  if (has_trait(node, Trait::recurrent)) return {{5, 1}, {6, 2}};
  if (!has_trait(node, Trait::attends)) return {};
  if (node.is("Attention")) return {{4, 1}, {5, 2}};
  if (type == "Attention") return {{4, 1}};
  if (type == "MultiHeadAttention") return {{6, 1}, {7, 2}};
  return type == "GroupQueryAttention" ? std::vector<Handover>{{3, 1}, {4, 2}} : std::vector<Handover>();
}

bool only_moves(const Node& node) { return has_trait(node, Trait::rearranges | Trait::casts | Trait::selects); }

// Calls `found(use)` for the uses of the value and of what merely holds its elements, until it says so.
void search_uses(const Value& start, const auto& found) {
  std::vector<const Value*> values{&start};
  for (std::size_t next = 0; next < values.size(); ++next) {
    for (const Use& use : values[next]->uses.first(std::min(values[next]->uses.size(), most_values_searched))) {
      if (use.node->graph != start.graph) continue;
      if (found(use)) return;
      if (!(use.input == 0 && only_moves(*use.node)) && !use.node->is("Concat")) continue;
      for (const Value* output : use.node->outputs) {
        if (output && values.size() < most_values_searched) values.push_back(output);
      }
    }
  }
}

bool says_state(std::string_view name) {
  const std::vector<std::string> words = words_in(name);
  const bool is_letter = !words.empty() && (words.front() == "h" || words.front() == "c") && words.size() <= 3;
  return is_letter ||
         has_word(name, {"past", "present", "cache", "caches", "cached", "state", "mems", "kv", "hn", "cn"});
}

// What is left of a name without the words that say whether it goes in or out.
std::string subject_of(std::string_view name) {
  static constexpr auto roles = std::to_array<std::string_view>(
      {"past", "present", "new", "next", "prev", "updated", "in", "out", "input", "output", "n", "old"});
  std::vector<std::string> words = words_in(name);
  std::erase_if(words, [](const std::string& word) { return std::ranges::count(roles, word) > 0; });
  if (words.size() >= 2 && words[0] == "key" && words[1] == "values") words.erase(words.begin(), words.begin() + 2);
  if (words.size() == 2 && words[0].size() == 1 && words[1] == "0") words.pop_back();
  if (words.size() == 1 && (words[0] == "hn" || words[0] == "cn")) words[0].pop_back();
  std::string subject;
  for (const std::string& word : words) subject += word + '.';
  return subject;
}

// By subject; null where several entries have the same.
using Subjects = std::unordered_map<std::string, const ValueInfo*>;

Subjects subjects_of(std::span<const ValueInfo> entries) {
  Subjects subjects;
  for (const ValueInfo& entry : entries) {
    if (entry.value->is_initializer() || !says_state(entry.name)) continue;
    const auto [at, is_new] = subjects.emplace(subject_of(entry.name), &entry);
    if (!is_new) at->second = nullptr;
  }
  return subjects;
}

void find_extension(State& state, Analyses& analyses) {
  const auto& inference = analyses.get<Inference>();
  search_uses(*state.input->value, [&](const Use& use) {
    const Node& node = *use.node;
    const Operands operands(node, inference, analyses.get<Definitions>());
    std::optional<int> axis;
    if (node.is("Concat") && node.inputs.size() == 2) {
      axis = operands.axis(use.input);
      const Dims other = operands.dims(1 - use.input);
      if (!axis || other.size() != operands.dims(use.input).size() || other[*axis].is(0)) return false;
      if (operands.facts(1 - use.input).constant) return false;
      state.added = node.input(1 - use.input);
      state.added_length = other[*axis];
    } else if (has_trait(node, Trait::attends) && operands.rank(use.input) >= 4 && operands.rank(0) >= 3 &&
               std::ranges::count(handovers_of(node), use.input, &Handover::input) > 0) {
      axis = operands.rank(use.input) - 2;
      state.added_length = operands.dims(0)[operands.rank(0) - 2];
    } else {
      return false;
    }
    // Of two, the one whose result is used.
    const bool is_final = node.output(0) && !node.output(0)->uses.empty();
    state.extension = &node;
    state.length = operands.dims(use.input)[*axis];
    const Dims dims = Operands::dims_of(inference.of(state.input->value));
    const auto own = std::ranges::find_if(dims, [&](const Expr& size) { return size.is(state.length); });
    if (own != dims.end() && own->is_symbolic() && !may_say_batch(in_words(*own))) state.axis = own - dims.begin();
    return is_final;
  });
}

}  // namespace

std::vector<const Value*> carried_into(const Value& value) {
  std::vector<const Value*> values{&value};
  const auto add = [&](const Value* more) {
    if (more && values.size() < most_values_searched && std::ranges::count(values, more) == 0) values.push_back(more);
  };
  for (std::size_t next = 0; next < values.size();) {
    const Value* reached = values[next++];
    const Node* node = reached->producer;
    if (!node) continue;
    if (node->is("Concat"))
      std::ranges::for_each(node->inputs.first(std::min(node->inputs.size(), most_values_searched)), add);
    if (only_moves(*node) || node->is("TensorScatter") || node->is("ScatterND")) add(node->input(0));
    for (const Handover& handover : handovers_of(*node)) {
      if (node->output(handover.output) == reached) add(node->input(handover.input));
    }
  }
  std::erase_if(values, [](const Value* each) { return !each->is_required_input(); });
  return values;
}

bool is_initial_state(const Value& value) {
  bool is_found = false;
  search_uses(value,
              [&](const Use& use) { return is_found = has_trait(*use.node, Trait::recurrent) && use.input > 0; });
  return is_found;
}

bool is_lengthened(const Value& value) {
  bool is_found = false;
  search_uses(value, [&](const Use& use) {
    return is_found = (use.node->is("Concat") && use.node->inputs.size() > 1) || use.node->is("Pad");
  });
  return is_found;
}

States::States(Analyses& analyses) {
  const Graph& graph = *analyses.model().graph;
  if (graph.inputs.size() < 2) return;
  const auto& inference = analyses.get<Inference>();
  const Subjects inputs = subjects_of(graph.inputs);
  const Subjects outputs = subjects_of(graph.outputs);
  std::unordered_map<const Value*, const ValueInfo*> successors;
  for (const ValueInfo& output : graph.outputs) {
    for (const Value* input : carried_into(*output.value)) successors.emplace(input, &output);
  }
  for (const ValueInfo& input : graph.inputs) {
    if (!input.value->is_required_input()) continue;
    State state{.input = &input};
    if (const auto found = successors.find(input.value); found != successors.end()) state.successor = found->second;
    const bool is_named = says_state(input.name);
    if (const std::string subject = is_named ? subject_of(input.name) : ""; is_named && outputs.contains(subject))
      state.namesake = inputs.at(subject) ? outputs.at(subject) : nullptr;
    if (!is_named && !state.successor) continue;
    find_extension(state, analyses);
    // Without a name, it must come first in an output that attention reads too.
    const bool looks_like_cache = state.grows() && state.successor && state.extension->output(0) &&
                                  !state.extension->output(0)->uses.empty() && inference.of(input.value).rank() == 4U &&
                                  (!state.added || (state.added == state.extension->input(1) && state.added->producer));
    if (is_named ? state.namesake || state.successor || state.extension : looks_like_cache) states_.push_back(state);
  }

  const State* cache = first_growing();
  if (!cache) return;
  for (const ValueInfo& input : graph.inputs) {
    const Dims dims = Operands::dims_of(inference.of(input.value));
    if (of(input) || dims.size() < 2 || dims.size() > 3 || !dims[1].is(cache->added_length)) continue;
    if (says_encoder(input.name) || has_word(input.name, {"mask", "position", "positions", "pos", "type"})) continue;
    if (!new_tokens_ || has_word(input.name, {"decoder"})) new_tokens_ = &input;
  }
  const bool reads_ids = new_tokens_ && !is_float(inference.of(new_tokens_->value).element);
  // Within a chunk of sound or a frame of video, attention goes both ways.
  const bool reads_embeddings =
      new_tokens_ && has_word(new_tokens_->name, {"embeds", "embeddings", "hidden", "tokens"});
  is_decoder_ = reads_ids || (reads_embeddings && cache->input->name.starts_with("past_key"));
}

const State* States::of(const ValueInfo& input) const {
  const auto found = std::ranges::lower_bound(states_, &input, {}, &State::input);
  return found != states_.end() && found->input == &input ? &*found : nullptr;
}

const State* States::first_growing() const {
  const auto found = std::ranges::find_if(states_, [](const State& state) {
    return state.grows() && !says_encoder(state.input->name) && !has_word(state.input->name, {"mask"});
  });
  return found == states_.end() ? nullptr : &*found;
}

}  // namespace onnxlint::axes
