#include "linter/diff/node_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "linter/diff/node_matching.h"
#include "linter/diff/setting_changes.h"
#include "linter/text/mapped.h"
#include "linter/text/secrets.h"

namespace onnxlint {
namespace {

// The items of both models have one numbering here, the old ones first.
class ChangeFinder {
 public:
  explicit ChangeFinder(const GraphComparison& comparison)
      : models_(comparison),
        old_count_(comparison.before.outline.items.size()),
        leaders_(old_count_ + comparison.after.outline.items.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  std::vector<RepeatedChange> run() && {
    form_regions();
    for (std::size_t index = 0; index < leaders_.size(); ++index) attach(index);
    for (std::size_t index = old_count_; index < leaders_.size(); ++index) {
      if (const auto old = counterpart(index)) compare_items(*old, index);
    }
    std::vector<const Region*> regions;
    regions.reserve(regions_.size());
    for (const auto& [leader, region] : regions_) regions.push_back(&region);
    std::ranges::sort(regions, {}, [](const Region* region) { return region->members.front(); });
    for (const Region* region : regions) describe_region(*region);
    std::ranges::stable_sort(groups_, {}, [](const RepeatedChange& group) { return group.front().kind; });
    return std::move(groups_);
  }

 private:
  using Operand = Outline::Operand;
  using Part = NodeChange::Part;

  // Nodes without a counterpart that hang together, with those that take their place. What it reads and feeds goes by
  // its number in the new model, if it is there.
  struct Region {
    std::vector<std::size_t> members;
    std::array<std::set<std::size_t>, 2> reads;  // Of the old members, and of the new.
    std::set<std::size_t> feeds;
  };

  [[nodiscard]] bool is_new(std::size_t index) const { return index >= old_count_; }
  [[nodiscard]] const Snapshot& model_of(std::size_t index) const {
    return is_new(index) ? models_.after : models_.before;
  }
  [[nodiscard]] const Outline::Item& item(std::size_t index) const {
    return model_of(index).outline.items[is_new(index) ? index - old_count_ : index];
  }
  [[nodiscard]] std::size_t source(std::size_t reader, const Operand& operand) const {
    return operand.index + (is_new(reader) ? old_count_ : 0);
  }
  [[nodiscard]] std::optional<std::size_t> counterpart(std::size_t index) const {
    if (is_new(index)) return models_.items.old_of(index - old_count_);
    const std::optional<std::size_t> other = models_.items.new_of(index);
    return other ? std::optional(*other + old_count_) : std::nullopt;
  }
  [[nodiscard]] std::size_t newest(std::size_t index) const {
    return is_new(index) ? index : counterpart(index).value_or(index);
  }

  // An input or output that came or went has its own place in the report.
  [[nodiscard]] bool is_in_region(std::size_t index) const {
    const Outline::Role role = item(index).role;
    return (role == Outline::Role::node || role == Outline::Role::function) && !counterpart(index);
  }
  [[nodiscard]] bool reads_region(std::size_t reader, const Operand* operand) const {
    return operand && !operand->is_weight && is_in_region(source(reader, *operand));
  }

  std::size_t leader(std::size_t index) {
    while (leaders_[index] != index) index = leaders_[index] = leaders_[leaders_[index]];
    return index;
  }
  void unite(std::size_t a, std::size_t b) { leaders_[leader(a)] = leader(b); }

  void form_regions() {
    for (std::size_t index = 0; index < leaders_.size(); ++index) {
      if (is_in_region(index)) {
        for (const Operand& operand : item(index).operands) {
          if (reads_region(index, &operand)) unite(index, source(index, operand));
        }
      } else if (const auto old = is_new(index) ? counterpart(index) : std::nullopt) {
        for_each_slot(item(*old), item(index), [&](const Operand* was, const Operand* is) {
          if (reads_region(*old, was) && reads_region(index, is)) unite(source(*old, *was), source(index, *is));
        });
      }
    }
  }

  void attach(std::size_t index) {
    Region* const own = is_in_region(index) ? &regions_[leader(index)] : nullptr;
    if (own) own->members.push_back(index);
    for (const Operand& operand : item(index).operands) {
      if (operand.is_weight) continue;
      const std::size_t from = source(index, operand);
      if (own && !is_in_region(from)) own->reads[is_new(index) ? 1 : 0].insert(newest(from));
      if (!own && is_in_region(from)) regions_[leader(from)].feeds.insert(newest(index));
    }
  }

  [[nodiscard]] Part part_of(std::size_t index) const {
    const Outline::Item& named = item(index);
    const Outline& outline = model_of(index).outline;
    return {.op = named.role == Outline::Role::input ? "input" : without_secrets(outline.kinds[named.kind].op),
            .name = without_secrets(named.name),
            .graph = without_secrets(outline.scopes[named.scope].path),
            .module = without_secrets(named.module)};
  }

  [[nodiscard]] std::string name_read(std::size_t reader, const Operand& operand) const {
    if (operand.is_weight) return "weight " + without_secrets(model_of(reader).weights[operand.index].name);
    const std::string name = without_secrets(item(source(reader, operand)).name);
    return operand.output > 0 ? fmt::format("{} (output {})", name, operand.output) : name;
  }

  [[nodiscard]] bool is_same_weight(std::size_t was, std::size_t is) const {
    const WeightDigest& before = models_.before.weights[was];
    const WeightDigest& after = models_.after.weights[is];
    return models_.weights.new_of(was) == is ||
           (!after.hash.empty() && before.hash == after.hash && before.type == after.type);
  }

  // Whether a slot reads something else in a way that no region shows.
  bool is_rewired(std::size_t old, const Operand* was, std::size_t index, const Operand* is) {
    if (!was || !is) return true;
    if (was->is_weight && is->is_weight) return !is_same_weight(was->index, is->index);
    const bool was_region = reads_region(old, was);
    const bool is_region = reads_region(index, is);
    if (was->is_weight || is->is_weight) return !was_region && !is_region;
    const std::size_t before = source(old, *was);
    const std::size_t after = source(index, *is);
    if (was->output == is->output && counterpart(after) == before) return false;
    if (was_region && is_region) return false;
    if (is_region) return !regions_[leader(after)].reads[1].contains(newest(before));
    if (was_region && regions_[leader(before)].reads[0].contains(after)) return false;
    return was->output != is->output || !computes_the_same(was->index, is->index);
  }

  // As copies of one `Shape` do. Weights that were paired only by their role are not in the hash, so look at those too.
  [[nodiscard]] bool computes_the_same(std::size_t was, std::size_t is) const {
    return models_.olds.past[was] == models_.news.past[is] && models_.olds.weights[was] == 0;
  }

  // Exporters disagree on whether a bias comes first or second.
  bool has_only_commuted(std::size_t old, std::size_t index) {
    const std::string& op = models_.after.outline.kinds[item(index).kind].op;
    const std::vector<Operand>& was = item(old).operands;
    const std::vector<Operand>& is = item(index).operands;
    return (op == "Add" || op == "Mul") && was.size() == 2 && is.size() == 2 &&
           !is_rewired(old, &was.front(), index, &is.back()) && !is_rewired(old, &was.back(), index, &is.front());
  }

  void compare_items(std::size_t old, std::size_t index) {
    std::vector<NodeChange::Detail> details =
        setting_changes(models_.before.outline, item(old), models_.after.outline, item(index));
    std::string likeness;
    std::map<std::string, std::size_t> by_name;
    for (const auto& [name, before, after, is_wiring] : details) {
      by_name.emplace(name, by_name.size());
      likeness += fmt::format("{}\n{}\n{}\n", name, before.value_or(""), after.value_or(""));
    }
    const bool has_commuted = has_only_commuted(old, index);
    for_each_slot(item(old), item(index), [&](const Operand* was, const Operand* is) {
      if (has_commuted || !is_rewired(old, was, index, is)) return;
      const std::string slot = without_secrets((was ? was : is)->slot);
      // A literal may have become something computed, or the reverse.
      const auto literal = by_name.find(slot);
      NodeChange::Detail& detail = literal == by_name.end() ? details.emplace_back() : details[literal->second];
      detail.name = slot;
      detail.is_wiring = true;
      if (was) detail.before = name_read(old, *was);
      if (is) detail.after = name_read(index, *is);
      likeness += fmt::format("{} {} {}\n", slot, was != nullptr, is != nullptr);
    });
    if (details.empty()) return;
    add({.before = {part_of(old)}, .after = {part_of(index)}, .details = std::move(details)}, likeness);
  }

  void describe_region(const Region& region) {
    using enum NodeChange::Kind;
    NodeChange change{.kind = replaced};
    for (const std::size_t member : region.members)
      (is_new(member) ? change.after : change.before).push_back(part_of(member));
    if (change.before.empty()) change.kind = added;
    if (change.after.empty()) change.kind = removed;
    const auto named = [&](std::size_t index) { return part_of(index); };
    change.reads = mapped(region.reads[change.kind == removed ? 0 : 1], named);
    change.feeds = mapped(region.feeds, named);
    add(std::move(change), "");
  }

  void add(NodeChange change, std::string likeness) {
    for (const std::vector<Part>* parts : {&change.before, &change.after}) {
      auto ops = mapped(*parts, [](const Part& part) { return std::string_view(part.op); });
      std::ranges::sort(ops);
      likeness += '|' + separated(ops, " ");
    }
    const auto [known, is_first] = group_numbers_.try_emplace(std::move(likeness), groups_.size());
    if (is_first) groups_.emplace_back();
    groups_[known->second].push_back(std::move(change));
  }

  const GraphComparison& models_;
  std::size_t old_count_;
  std::vector<std::size_t> leaders_;                 // A forest whose trees are the regions.
  std::unordered_map<std::size_t, Region> regions_;  // By leader.
  std::unordered_map<std::string, std::size_t> group_numbers_;
  std::vector<RepeatedChange> groups_;
};

}  // namespace

std::string_view in_words(NodeChange::Kind kind) {
  static constexpr auto names = std::to_array<std::string_view>({"changed", "replaced", "added", "removed"});
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<RepeatedChange> node_changes(const GraphComparison& comparison) { return ChangeFinder(comparison).run(); }

}  // namespace onnxlint
