#include "rules/numerics/non_finite_uses.h"

#include <algorithm>
#include <unordered_map>

#include "linter/structure/dataflow.h"
#include "linter/structure/shortfalls.h"

namespace onnxlint::rules {

struct NonFiniteUses::Arrival {
  Taint taint;
  std::size_t step = 0;  // That brought it here.
};

namespace {

// A model may return a fill, masked scores, or the logarithm of a probability of 0.
bool spoils_output(const Taint& taint) {
  if (taint.kind == NonFinite::nan || taint.spread == Spread::whole) return taint.was_added || taint.was_looked_up;
  return taint.spread == Spread::stray && taint.was_added;
}

}  // namespace

// Records the steps, and gives each the fate that it meets on the spot.
class NonFiniteUses::Flow final : public Dataflow<Arrivals> {
 public:
  Flow(std::vector<Step>& steps, Context& context) : Dataflow(context, {}), steps_(steps), context_(context) {}

  void run(std::span<const Seed> seeds) {
    steps_.resize(seeds.size());
    for (std::size_t i = 0; i < seeds.size(); ++i) seeds_[seeds[i].constant].push_back({seeds[i].taint, i});
    const Model& model = context_.model();
    walk(*model.graph);
    for (const ValueInfo& output : model.graph->outputs) {
      for (const auto& [taint, at] : of(output.value)) {
        if (!spoils_output(taint) || steps_[at].fate.harms) continue;
        steps_[at].fate.harms = true;
        steps_[at].spoiled_output = output.value;
      }
    }
    for (const Graph* graph : model.graphs) {
      if (!graph->owner && !has_visited(*graph)) walk(*graph);
    }
  }

 protected:
  Arrivals source(const Value& value) override {
    const auto found = seeds_.find(&value);
    return found == seeds_.end() ? Arrivals() : arriving_at(value, found->second);
  }

  Arrivals join(const Arrivals& a, const Arrivals& b) override {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    Arrivals both = step_through(nullptr, a);
    widen(both, b, 1);
    return both;
  }

  bool widen(Arrivals& carried, const Arrivals& next, std::size_t /*round*/) override {
    const std::size_t before = carried.size();
    for (const Arrival& arrival : next) add(carried, arrival.taint, nullptr, arrival.step);
    return carried.size() != before;
  }

  void transfer(const Node& node) override {
    if (is_constant(node)) {
      set(node.output(0), source(*node.output(0)));
      return;
    }
    Arrivals results;
    for (std::uint32_t input = 0; input < node.inputs.size(); ++input) {
      for (const Arrival& arrival : of(node.inputs[input])) read(arrival, {&node, input}, results);
    }
    for (const Value* output : node.outputs) {
      if (output) set(output, arriving_at(*output, results));
    }
  }

  // A parameter gets steps of its own, to which later rounds of a loop can add.
  void enter(const Crossing& crossing) override {
    for (const Passage& passage : crossing.passages) {
      if (passage.kind == Passage::Kind::opaque) lose(of(passage.from));
      set(passage.to, arriving_at(*passage.to, step_through(&crossing.node, pass(passage))));
    }
  }

  void leave(const Crossing& crossing) override {
    for (const Value* decider : crossing.deciders) lose(of(decider));
    for (const Passage& passage : crossing.passages) set(passage.to, arriving_at(*passage.to, pass(passage)));
  }

 private:
  [[nodiscard]] bool is_constant(const Node& node) const {
    return !node.attributes.empty() && seeds_.contains(node.output(0));
  }

  void read(const Arrival& arrival, const Use& use, Arrivals& results) {
    const Effect effect = effect_of(use, arrival.taint, context_);
    if (effect == Effect::harms) {
      steps_.push_back({.node = use.node, .previous = {arrival.step}, .fate = {.harms = true}});
    } else if (effect == Effect::unknown) {
      lose({arrival});
    } else if (effect != Effect::deliberate) {
      add(results, taint_after(*use.node, effect, arrival.taint, context_), use.node, arrival.step);
    }
  }

  void add(Arrivals& arrivals, const Taint& taint, const Node* node, std::size_t previous) {
    const auto same = std::ranges::find(arrivals, taint, &Arrival::taint);
    if (same != arrivals.end()) {
      steps_[same->step].previous.push_back(previous);
      return;
    }
    arrivals.push_back({taint, steps_.size()});
    steps_.push_back({.node = node, .previous = {previous}});
  }

  Arrivals step_through(const Node* node, const Arrivals& before) {
    Arrivals after;
    for (const Arrival& arrival : before) add(after, arrival.taint, node, arrival.step);
    return after;
  }

  // What is returned or never read serves no purpose that can be seen.
  Arrivals arriving_at(const Value& value, Arrivals arrivals) {
    for (const Arrival& arrival : arrivals) {
      if (value.is_output || value.uses.empty()) steps_[arrival.step].fate.is_deliberate = false;
    }
    return arrivals;
  }

  void lose(const Arrivals& arrivals) {
    for (const Arrival& arrival : arrivals) {
      steps_[arrival.step].fate.is_deliberate = false;
      steps_[arrival.step].fate.is_lost = true;
    }
  }

  std::vector<Step>& steps_;
  Context& context_;
  std::unordered_map<const Value*, Arrivals> seeds_;
};

NonFiniteUses::NonFiniteUses(std::span<const Seed> seeds, Context& context) {
  if (seeds.empty()) return;
  Flow flow(steps_, context);
  flow.run(seeds);
  if (flow.has_skipped_calls()) {
    context.get<Shortfalls>().add("numerics",
                                  "where a NaN or infinity leads in calls that nest too deep or expand too far");
  }
  trace_back(&Fate::harms, true);
  trace_back(&Fate::is_deliberate, false);
  trace_back(&Fate::is_lost, true);
}

// Breadth first, so the way to harm is the shortest. Of two that are as short, it is the one that runs first.
void NonFiniteUses::trace_back(bool Fate::* flag, bool value) {
  std::vector<std::size_t> level;
  for (std::size_t at = 0; at < steps_.size(); ++at) {
    if (steps_[at].fate.*flag == value) level.push_back(at);
  }
  while (!level.empty()) {
    for (const std::size_t at : std::exchange(level, {})) {
      for (const std::size_t previous : steps_[at].previous) {
        if (std::exchange(steps_[previous].fate.*flag, value) == value) continue;
        if (flag == &Fate::harms) steps_[previous].towards_harm = at;
        level.push_back(previous);
      }
    }
    std::ranges::sort(level);
  }
}

Harm NonFiniteUses::harm_of(std::size_t seed) const {
  Harm harm;
  for (std::size_t at = steps_[seed].towards_harm; at != 0; at = steps_[at].towards_harm) {
    if (steps_[at].node) harm.trail.push_back(steps_[at].node);
    harm.output = steps_[at].spoiled_output;
  }
  return harm;
}

}  // namespace onnxlint::rules
