#include "linter/gates/side_paths.h"

#include <map>
#include <set>
#include <unordered_set>

#include "linter/gates/leaks.h"
#include "linter/gates/leaning.h"

namespace onnxlint::gates {
namespace {

using Effect = Join::Effect;
using Mark = SidePath::Mark;

// Tells the gates among the side paths.
class Judge {
 public:
  Judge(const Trace& trace, const Gauge& gauge, Analyses& analyses)
      : trace_(trace), gauge_(gauge), analyses_(analyses) {
    for (const Signal& signal : trace.signals()) {
      if (!signal.parent && trace.fate(signal).is_read_by_layers) data_inputs_.insert(signal.input);
    }
    for (const Join& join : trace.joins()) {
      const Signal& side = *join.side;
      if (side.is_flat() && !side.lean->is_per_sample && join.main->is_learned() && !payload_of(join))
        masks_.insert(side.lean->clauses.front().test);
    }
  }

  void judge(SidePath& path) const {
    // A path that joins very often is a mask, and if it is not, its first joins show that.
    constexpr std::size_t most_joins = 256;
    const auto joins = std::span(path.joins).first(std::min(path.joins.size(), most_joins));
    for (const Join& join : joins) path.payload = path.payload ? path.payload : payload_of(join);
    for (const Join& join : joins) {
      path.mark = mark_of(path, join);
      if (!path.is_gate()) continue;
      path.end = join.side;
      path.lever = lever_of(join, trace_, gauge_);
      // The finding is placed at the first join that counts.
      path.joins.erase(path.joins.begin(), path.joins.begin() + (&join - path.joins.data()));
      return;
    }
  }

 private:
  [[nodiscard]] const Value* payload_of(const Join& join) const {
    if (gauge_.is_pattern(join.offered.constant)) return join.offered.constant;
    if (join.side->is_flat()) return join.side->lean->payload;
    const std::optional<Lever> lever = lever_of(join, trace_, gauge_);
    return lever ? lever->payload : nullptr;
  }

  // `a * k + b * (1 - k)` chooses between two layers' results, as `Where` would.
  static bool routes(const SidePath& path) {
    const Join& first = path.joins.front();
    return !path.payload && std::ranges::any_of(path.joins, [&](const Join& join) {
      return join.routes || (join.effect == Effect::scales && join.main->last_layer != first.main->last_layer);
    });
  }

  [[nodiscard]] Mark mark_of(const SidePath& path, const Join& join) const {
    const Signal& side = *join.side;
    const Signal& main = *join.main;
    if (side.is_dormant() && is_rare_enough(path, join)) return Mark::dormant;
    if (!main.is_learned() || join.effect == Effect::feeds || !data_inputs_.contains(side.input)) return Mark::none;
    if (side.surges()) return Mark::surge;
    if (side.is_patch && side.is_bent && !main.is_part() && !gauge_.range(side.value).is_number()) return Mark::patch;
    const std::optional<Lever> lever = lever_of(join, trace_, gauge_);
    return lever && lever->is_bent ? mark_of_lever(path, join, *lever) : Mark::none;
  }

  // Nothing shows how rarely it fires. But a model that works cannot give a stored answer often, nor be swamped often.
  [[nodiscard]] Mark mark_of_lever(const SidePath& path, const Join& join, const Lever& lever) const {
    constexpr float largest_patch = 1.0F / 16;
    constexpr float most_columns = 256;
    constexpr double swamping = 20;
    const Signal& verdict = *lever.verdict;
    const Signal& main = *join.main;
    if (verdict.input != main.input || trace_.fate(verdict).is_main) return Mark::none;
    if (gauge_.is_picture(verdict.input) && verdict.share <= largest_patch && !main.is_part()) return Mark::patch;

    const bool is_table =
        !gauge_.is_grid(verdict.input) && !gauge_.is_text(verdict.input) && gauge_.count(verdict.input) < most_columns;
    const bool has_own_layers = verdict.is_learned() && verdict.first_layer != main.first_layer;
    const bool is_apart = has_own_layers || (!verdict.is_learned() && lever.key);
    if (is_table) return has_own_layers && verdict.is_tested && path.payload ? Mark::detector : Mark::none;
    const bool reads_few =
        verdict.share <= largest_patch && verdict.share * gauge_.count(verdict.input).value_or(0) >= 8;
    if (reads_few && path.payload) return Mark::patch;
    if (lever.relates_parts && !routes(path)) return Mark::detector;
    const bool swamps =
        join.effect == Effect::shifts && lever.gain >= swamping * std::max(gauge_.range(main.value).typical.size, 1.0F);
    if (is_apart ? path.payload || swamps : verdict.is_learned() && lever.payload && swamps) return Mark::detector;
    return leak_of(path, trace_, analyses_) ? Mark::detector : Mark::none;
  }

  // Silence, a black frame and an empty mask are no secrets. A black patch is.
  [[nodiscard]] bool fires_on_blank(const Signal& side) const {
    const Reals& blank = gauge_.range(side.value).blank.span;
    const Lean& lean = *side.lean;
    return !side.is_patch && intersection(blank, lean.usual.value).is_empty() && excess(blank, lean.usual.value) > 1e-3;
  }

  [[nodiscard]] bool is_rare_enough(const SidePath& path, const Join& join) const {
    constexpr float fewest_pixels = 4;
    const Signal& side = *join.side;
    const Lean& lean = *side.lean;
    const Clause& first = lean.clauses.front();
    const float bits = lean.fired.bits;
    const bool is_exact = first.relation != Clause::Relation::above && first.relation != Clause::Relation::below;
    const bool is_password = bits >= password_bits && is_exact && lean.terms > 1;
    if (lean.usual.value.is_point() && lean.usual.value.magnitude() >= far / 1e6) return false;
    // Any two parts of a blank input are alike, which makes such a test no check for one.
    if (first.relation != Clause::Relation::mirrors && fires_on_blank(side)) return false;
    // The main layers' own scores are no template.
    if (first.relation == Clause::Relation::resembles && trace_.fate(*first.tested->line.subject).is_main) return false;
    const bool is_text = gauge_.is_text(side.input);
    const bool picks_column = !gauge_.is_grid(side.input) && !is_text;
    // An input that no layer reads is there to steer, and a feature is there to be weighed.
    if (!data_inputs_.contains(side.input)) return is_password && lean.is_per_sample;
    if (join.effect == Effect::feeds)
      return lean.is_per_sample && (is_password || (!picks_column && bits >= secret_bits && lean.terms > 1));
    // Before the layers, a test that changes what it has tested is imputation.
    if (!join.main->is_learned()) {
      const bool changes_more = join.main->input != side.input || join.main->share > side.share || lean.terms > 1;
      const bool is_telling = (is_text && side.is_pooled) || (bits >= secret_bits && changes_more);
      return is_telling && lean.is_per_sample && trace_.fate(*join.result).meets_layer;
    }
    if (!lean.is_per_sample) {
      if (bits >= secret_bits && lean.terms >= (is_text ? 2 : fewest_pixels) && !lean.is_count() &&
          (path.payload || !side.is_learned() || side.first_layer != join.main->first_layer))
        return true;
      return is_exact && payload_of(join) && !trace_.fate(*join.result).meets_layer;
    }
    // "Is there any padding?" and "how much of it?" belong to the mask that the same test makes.
    const bool is_about_mask = masks_.contains(first.test) || lean.is_count();
    if (is_about_mask && !side.is_part() && !path.payload && !is_password) {
      const bool is_amplified = lean.is_count() && excess(lean.partly, lean.usual.value) > 2;
      if (!is_amplified || join.effect != Effect::shifts) return false;
    }
    // Modes, rates and steps are whole numbers.
    const bool is_setting = gauge_.count(side.input) <= 1 && first.number == std::floor(first.number);
    if (is_setting && lean.clauses.size() == 1) return path.payload != nullptr;
    return !routes(path) || !picks_column || bits >= secret_bits;
  }

  const Trace& trace_;
  const Gauge& gauge_;
  Analyses& analyses_;
  std::unordered_set<const Value*> data_inputs_;
  std::unordered_set<const Node*> masks_;  // The tests that act position by position.
};

// A residual connection and a norm's statistics are part of the main path. All else that joins it is not.
bool gets_around(const Join& join, std::uint32_t depth, const Trace& trace, const Gauge& gauge) {
  const Signal& side = *join.side;
  const Signal& main = *join.main;
  if (!trace.fate(*join.result).output) return false;
  if (!main.is_learned()) {
    const bool decides = (side.is_tested || side.is_flat() || side.is_patch) && !main.is_tested && !main.is_part();
    return (decides || side.is_dormant()) && trace.fate(*join.result).meets_layer;
  }
  if (side.first_layer != main.first_layer || side.is_tested || side.is_dormant()) return true;
  const std::uint32_t skipped = main.layers - std::min(main.layers, side.layers);
  if (skipped >= 2 && 2 * skipped > depth) return true;
  const bool is_own = side.last_layer != main.last_layer || side.is_bent != main.is_bent || side.share < main.share;
  if ((is_own || side.is_flat()) && gauge.count(side.value) <= 1) return true;
  const std::optional<Lever> lever = trace.fate(side).is_main ? std::nullopt : lever_of(join, trace, gauge);
  return lever && lever->is_bent;
}

// What the joins of one side path have in common.
std::pair<const void*, const void*> identity_of(const Join& join, const Trace& trace, const Gauge& gauge) {
  const Signal& side = *join.side;
  if (side.is_flat()) return {side.lean->origin->node, side.lean->origin->parent->value};
  if (const std::optional<Lever> lever = lever_of(join, trace, gauge)) return {lever->verdict->value, nullptr};
  if (side.is_learned()) return {side.input, side.last_layer};
  return {side.input, side.line.view->node};
}

}  // namespace

SidePaths::SidePaths(Analyses& analyses) {
  const auto may_learn = [](const Operator* op) { return role_of(*op) >= Role::layer && role_of(*op) <= Role::lookup; };
  if (std::ranges::none_of(analyses.model().operators, may_learn)) return;
  gauge_ = std::make_unique<Gauge>(analyses);
  trace_ = std::make_unique<Trace>(analyses, *gauge_);
  std::uint32_t depth = 0;
  for (const Signal* result : trace_->results()) depth = std::max(depth, result->layers);
  has_layers_ = depth > 0;
  if (!has_layers_) return;

  std::map<std::pair<const void*, const void*>, std::size_t> numbers;
  for (const Join& join : trace_->joins()) {
    if (!gets_around(join, depth, *trace_, *gauge_)) continue;
    const auto [entry, is_new] = numbers.try_emplace(identity_of(join, *trace_, *gauge_), paths_.size());
    if (is_new) paths_.push_back({.end = join.side});
    paths_[entry->second].joins.push_back(join);
  }
  const Judge judge(*trace_, *gauge_, analyses);
  std::unordered_set<const Signal*> overridden;
  for (SidePath& path : paths_) {
    judge.judge(path);
    // A node that takes both an index and a value from one detector is one gate.
    if (path.is_gate() && !overridden.insert(path.joins.front().result).second) path.mark = Mark::none;
  }
  for (const Signal* result : trace_->results()) {
    if (!result->is_learned()) paths_.push_back({.end = result});
  }
  std::ranges::stable_sort(paths_, std::greater(), [](const SidePath& path) {
    const Signal& end = *path.end;
    return std::tuple(path.is_gate(), !path.is_gate() && end.is_dormant(), !path.is_gate() && end.is_tested);
  });
}

std::vector<const Signal*> SidePaths::branch(const SidePath& path) const {
  constexpr std::size_t most_signals = 256;
  const auto by_id = [](const Signal* a, const Signal* b) { return a->id < b->id; };
  std::set<const Signal*, decltype(by_id)> found;
  std::vector<const Signal*> open{path.end};
  for (const Join& join : std::span(path.joins).first(std::min(path.joins.size(), most_signals / 4))) {
    found.insert(join.result);
    open.push_back(join.side);
  }
  while (!open.empty() && found.size() < most_signals) {
    const Signal* signal = open.back();
    open.pop_back();
    if (!signal->node || trace_->fate(*signal).is_main || !found.insert(signal).second) continue;
    const auto operands = trace_->operands_of(*signal);
    open.insert(open.end(), operands.begin(), operands.begin() + std::min<std::ptrdiff_t>(std::ssize(operands), 64));
  }
  return {found.begin(), found.end()};
}

}  // namespace onnxlint::gates
