#include "linter/diff/node_matching.h"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <unordered_map>

#include "linter/diff/mixing.h"
#include "linter/model/exporter_names.h"

// Items that something singles out in both models are anchors, the surest kinds first. From each pair the matching
// spreads along the wiring: first to neighbours that are just alike, and only then across a change.

namespace onnxlint {
namespace {

// How far the matching looks across a change, and at how many items. These keep it linear.
constexpr int widest_gap = 6;
constexpr std::size_t most_in_gap = 24;

class NodeMatcher {
 public:
  NodeMatcher(const Signatures& olds, const Signatures& news, Pairing& pairing)
      : sides_{&olds, &news}, pairing_(pairing) {}

  void run() {
    for (std::uint32_t item = 0; item < sides_[0]->kind.size(); ++item) {
      if (const auto other = pairing_.new_of(item)) fresh_.push_back({item, static_cast<std::uint32_t>(*other)});
    }
    using Of = const Signatures&;
    using Index = std::uint32_t;
    anchor([](Of of, Index at) { return mixed(of.past[at], of.future[at]); }, Ties::in_order);
    anchor([](Of of, Index at) { return of.weights[at] == 0 ? 0 : mixed(of.kind[at], of.weights[at]); });
    anchor([](Of of, Index at) { return of.past[at]; });
    anchor([](Of of, Index at) { return of.future[at]; });
    spread(/*crosses_changes=*/false);
    // Exporters number their nodes, so a name tells little unless it is the only one of its stem.
    anchor(
        [](Of of, Index at) {
          const Outline::Item& item = of.outline.items[at];
          return hash_bytes(without_counters(item.name), hash_bytes(item.module, of.kind[at]));
        },
        Ties::unless_anywhere);
    spread(/*crosses_changes=*/true);
    anchor([](Of of, Index at) { return of.past[at]; }, Ties::in_order);
    anchor([](Of of, Index at) { return of.nearby[at]; }, Ties::in_order);
    spread(/*crosses_changes=*/true);
    anchor([](Of of, Index at) { return hash_bytes(of.outline.items[at].name, of.local[at]); });
    spread(/*crosses_changes=*/true);
  }

 private:
  using Pair = std::array<std::uint32_t, 2>;  // Old and new.
  using Key = std::uint64_t (*)(const Signatures&, std::uint32_t);
  using Keyed = std::unordered_map<std::uint64_t, std::array<std::vector<std::uint32_t>, 2>>;

  // What to do about several items with one key.
  enum class Ties : std::uint8_t {
    unless_single,    // Leave them. Items that have a counterpart do not count.
    unless_anywhere,  // Leave them, and those do count.
    in_order,
  };

  struct Reached {
    std::uint32_t item;
    int steps;
  };

  [[nodiscard]] bool is_single(std::size_t side, std::uint32_t item) const {
    return !(side == 0 ? pairing_.new_of(item) : pairing_.old_of(item));
  }

  // The model's inputs and outputs are paired as callers see them, or not at all.
  [[nodiscard]] bool is_open(std::size_t side, std::uint32_t index) const {
    const Outline::Item& item = sides_[side]->outline.items[index];
    const bool is_port = item.role != Outline::Role::node && sides_[side]->outline.scopes[item.scope].path.empty();
    return !is_port && is_single(side, index);
  }

  void join(Pair pair) {
    if (!is_open(0, pair[0]) || !is_open(1, pair[1]) || sides_[0]->kind[pair[0]] != sides_[1]->kind[pair[1]]) return;
    pairing_.join(pair[0], pair[1]);
    fresh_.push_back(pair);
  }

  // The key 0 matches nothing.
  void anchor(Key key, Ties ties = Ties::unless_single) {
    Keyed keyed;
    std::vector<std::uint64_t> order;
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::uint32_t item = 0; item < sides_[side]->kind.size(); ++item) {
        if (ties != Ties::unless_anywhere && !is_open(side, item)) continue;
        const std::uint64_t hash = key(*sides_[side], item);
        if (hash == 0) continue;
        auto& alike = keyed[hash][side];
        if (side == 0 && alike.empty()) order.push_back(hash);
        alike.push_back(item);
      }
    }
    for (const std::uint64_t hash : order) {
      const auto& [olds, news] = keyed[hash];
      if (ties != Ties::in_order && (olds.size() != 1 || news.size() != 1)) continue;
      for (std::size_t at = 0; at < std::min(olds.size(), news.size()); ++at) join({olds[at], news[at]});
    }
  }

  void spread(bool crosses_changes) {
    while (!fresh_.empty() || (crosses_changes && !at_changes_.empty())) {
      if (fresh_.empty()) {
        const Pair pair = at_changes_.front();
        at_changes_.pop_front();
        // There may be more to find from here, once the new pair has spread.
        if (cross(pair, /*forwards=*/false) || cross(pair, /*forwards=*/true)) at_changes_.push_back(pair);
      } else {
        const Pair pair = fresh_.front();
        fresh_.pop_front();
        match_sources(pair);
        match_readers(pair);
        at_changes_.push_back(pair);
      }
    }
  }

  void match_sources(Pair pair) {
    const auto match = [&](const Outline::Operand* was, const Outline::Operand* is) {
      if (!was || !is || was->is_weight || is->is_weight) return;
      // One of several that are alike in a row may have come or gone; `cross` weighs that.
      if (sides_[0]->local[was->index] == sides_[1]->local[is->index] && reads_alike({was->index, is->index}))
        join({was->index, is->index});
    };
    for_each_slot(sides_[0]->outline.items[pair[0]], sides_[1]->outline.items[pair[1]], match);
  }

  // Whether they read the same operators in the same slots.
  [[nodiscard]] bool reads_alike(Pair pair) const { return sides_[0]->sources[pair[0]] == sides_[1]->sources[pair[1]]; }

  void match_readers(Pair pair) {
    for (const bool is_strict : {true, false}) {
      Keyed keyed;
      for (std::size_t side = 0; side < 2; ++side) {
        const Signatures& of = *sides_[side];
        for (const auto& [reader, link] : of.readers[pair[side]]) {
          if (is_open(side, reader))
            keyed[mixed(link, is_strict ? of.nearby[reader] : of.local[reader])][side].push_back(reader);
        }
      }
      std::vector<Pair> found;
      for (const auto& [hash, readers] : keyed) {
        if (readers[0].size() == 1 && readers[1].size() == 1) found.push_back({readers[0][0], readers[1][0]});
      }
      std::ranges::sort(found);
      for (const Pair each : found) join(each);
    }
  }

  // The single items that follow or precede `start` with only single ones between, the nearest first.
  [[nodiscard]] std::vector<Reached> gap_at(std::size_t side, std::uint32_t start, bool forwards) const {
    const Signatures& of = *sides_[side];
    std::vector<Reached> gap{{start, 0}};
    for (std::size_t next = 0; next < gap.size() && gap[next].steps < widest_gap; ++next) {
      const auto [from, steps] = gap[next];
      const auto& operands = of.outline.items[from].operands;
      const std::size_t count = std::min(forwards ? of.readers[from].size() : operands.size(), 2 * most_in_gap);
      for (std::size_t at = 0; at < count && gap.size() <= most_in_gap; ++at) {
        if (!forwards && operands[at].is_weight) continue;
        const std::uint32_t item = forwards ? of.readers[from][at].item : operands[at].index;
        if (is_open(side, item) && std::ranges::count(gap, item, &Reached::item) == 0) gap.push_back({item, steps + 1});
      }
    }
    gap.erase(gap.begin());
    return gap;
  }

  // Joins the likeliest two items on one side of a pair, if any have the same operator.
  bool cross(Pair pair, bool forwards) {
    const std::vector<Reached> olds = gap_at(0, pair[0], forwards);
    if (olds.empty()) return false;
    const Signatures& before = *sides_[0];
    const Signatures& after = *sides_[1];
    std::optional<std::pair<int, Pair>> best;
    for (const auto& [is, new_steps] : gap_at(1, pair[1], forwards)) {
      for (const auto& [was, old_steps] : olds) {
        if (before.kind[was] != after.kind[is]) continue;
        // An item that differs is a little less likely than one more that has come or gone on the way.
        int cost = (2 * (old_steps + new_steps)) + std::abs(old_steps - new_steps);
        if (before.local[was] != after.local[is]) cost += 4;
        if (before.outline.items[was].module != after.outline.items[is].module) cost += 4;
        if (!reads_alike({was, is})) cost += 1;
        if (before.nearby[was] == after.nearby[is]) cost -= 4;
        if (!best || cost < best->first) best = {cost, {was, is}};
      }
    }
    if (best) join(best->second);
    return best.has_value();
  }

  std::array<const Signatures*, 2> sides_;
  Pairing& pairing_;
  std::deque<Pair> fresh_;       // Pairs whose neighbours have not been looked at.
  std::deque<Pair> at_changes_;  // Pairs that may still have single neighbours.
};

}  // namespace

void match_nodes(const Signatures& olds, const Signatures& news, Pairing& pairing) {
  NodeMatcher(olds, news, pairing).run();
}

}  // namespace onnxlint
