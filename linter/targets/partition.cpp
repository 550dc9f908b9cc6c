#include "linter/targets/partition.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "linter/cost/cost.h"
#include "linter/model/wording.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "linter/structure/liveness.h"
#include "linter/structure/schedule.h"
#include "linter/targets/explain.h"

namespace onnxlint::targets {
namespace {

constexpr std::size_t most_causes_weighed = 64;  // Each takes a pass over the model.
constexpr std::size_t most_cuts_named = 5;

class Partitioner {
 public:
  Partitioner(const Target& target, Analyses& analyses, const Cost& cost)
      : target_(target), analyses_(analyses), bill_(cost.bill()), support_(target, analyses) {}

  Partition run() && {
    place(*analyses_.model().graph);
    result_.node_count = steps_.size();
    result_.pieces = pieces_without(nullptr);
    result_.is_estimate |= std::ranges::any_of(bill_.uncounted, &Uncounted::lacks_macs);
    if (accelerated_macs_ + left_macs_ > 0) result_.macs_share = share_of(accelerated_macs_);
    name_cuts();
    return std::move(result_);
  }

 private:
  struct Reason {
    const Node* node;
    Answer answer;
    std::size_t node_count = 0;
    double macs = 0;
    std::size_t pieces_saved = 0;
  };
  struct Step {
    const Node* node;
    const Reason* reason;  // Null on the accelerator.
  };

  [[nodiscard]] double share_of(double macs) const { return macs > 0 ? macs / (accelerated_macs_ + left_macs_) : 0; }

  bool is_counted(const Node& node) {
    const auto& dependence = analyses_.get<Dependence>();
    return analyses_.get<Liveness>().is_live(node) &&
           std::ranges::any_of(node.outputs, [&](const Value* out) { return out && dependence.on_input_data(*out); });
  }

  Reason* own_reason(const Node& node) {
    const Answer answer = support_.of(node);
    if (!answer.is_handed_over && answer.target == &target_) return nullptr;
    return &reasons_.try_emplace(support_.cause_key(node, answer), Reason{&node, answer}).first->second;
  }

  // A call is one node, and is left to the fallback if a node that it runs is.
  Reason* reason_in(const Function& function) {
    const auto [found, is_new] = function_reasons_.try_emplace(&function);
    if (!is_new) return found->second;
    std::vector<const Graph*> graphs{function.body};
    std::vector<bool> is_seen(analyses_.model().graphs.size());
    while (!graphs.empty() && !found->second) {
      const Graph& graph = *graphs.back();
      graphs.pop_back();
      if (is_seen[graph.id]) continue;
      is_seen[graph.id] = true;
      for (const Node& node : graph.nodes) {
        node.for_each_subgraph([&](const Graph& inner) { graphs.push_back(&inner); });
        if (const Function* callee = analyses_.get<Definitions>().callee(node)) {
          graphs.push_back(callee->body);
        } else if (!found->second && is_counted(node)) {
          found->second = own_reason(node);
        }
      }
    }
    return found->second;
  }

  void place(const Graph& graph) {
    if (!analyses_.get<Inference>().is_reachable(graph)) return;
    for (const Node* node : analyses_.get<Schedule>().order(graph)) {
      analyses_.model().progress->reach(*node);
      if (!is_counted(*node)) continue;
      const std::size_t steps_before = steps_.size();
      node->for_each_subgraph([&](const Graph& inner) { place(inner); });
      const double macs = steps_.size() == steps_before ? macs_of(*node) : 0;
      const Function* callee = analyses_.get<Definitions>().callee(*node);
      Reason* reason = callee ? reason_in(*callee) : own_reason(*node);
      steps_.push_back({node, reason});
      (reason ? left_macs_ : accelerated_macs_) += macs;
      if (!reason) continue;
      result_.left_nodes.push_back(node);
      ++reason->node_count;
      reason->macs += macs;
    }
  }

  double macs_of(const Node& node) {
    const auto found = bill_.by_node.find(&node);
    if (found == bill_.by_node.end()) return 0;
    result_.is_estimate |= !found->second.macs.is_number();
    return found->second.macs.estimate();
  }

  // The two sides take turns, the fallback at even ones. Each node runs at the first turn of its side that it can.
  [[nodiscard]] std::size_t pieces_without(const Reason* mended) const {
    std::vector<std::size_t> ready_at(analyses_.model().value_count);
    std::size_t pieces = 0;
    for (const auto& [node, reason] : steps_) {
      std::size_t turn = 0;
      const auto wait_for = [&](const Value& value) { turn = std::max(turn, ready_at[value.id]); };
      node->for_each_read(wait_for);
      node->for_each_subgraph([&](const Graph& inner) {
        for (const ValueInfo& output : inner.outputs) {
          if (output.value) wait_for(*output.value);
        }
      });
      const bool is_accelerated = !reason || reason == mended;
      if ((turn % 2 == 1) != is_accelerated) ++turn;
      pieces = std::max(pieces, (turn + 1) / 2);
      for (const Value* output : node->outputs) {
        if (output) ready_at[output->id] = turn;
      }
    }
    return pieces;
  }

  void name_cuts() {
    std::vector<Reason*> ranked;
    ranked.reserve(reasons_.size());
    for (auto& [key, reason] : reasons_) ranked.push_back(&reason);
    const auto keep_best = [&](std::size_t most) {
      std::ranges::sort(ranked, std::greater(), [&](const Reason* reason) {
        const double pieces = static_cast<double>(std::max<std::size_t>(result_.pieces, 1));
        const double gain = share_of(reason->macs) + (static_cast<double>(reason->pieces_saved) / pieces);
        return std::tuple(gain, reason->node_count, -static_cast<std::int64_t>(reason->node->id));
      });
      ranked.resize(std::min(ranked.size(), most));
    };
    keep_best(most_causes_weighed);
    for (Reason* reason : ranked)
      reason->pieces_saved = result_.pieces - std::min(result_.pieces, pieces_without(reason));
    keep_best(most_cuts_named);
    for (const Reason* reason : ranked) {
      Problem problem = explain_answer(target_, reason->answer, *reason->node, analyses_);
      result_.cuts.push_back({.node = reason->node,
                              .node_count = reason->node_count,
                              .pieces_saved = reason->pieces_saved,
                              .macs_share = share_of(reason->macs),
                              .message = std::move(problem.message),
                              .help = std::move(problem.help)});
    }
  }

  const Target& target_;
  Analyses& analyses_;
  const Bill& bill_;
  Support support_;
  std::map<CauseKey, Reason> reasons_;
  std::map<const Function*, Reason*> function_reasons_;
  std::vector<Step> steps_;  // In an order in which they can run.
  double accelerated_macs_ = 0;
  double left_macs_ = 0;
  Partition result_;
};

}  // namespace

Partition partition_of(const Target& target, Analyses& analyses, const Cost& cost) {
  return Partitioner(target, analyses, cost).run();
}

std::string share_text(double share) {
  const double tenths = std::round(share * 1000);
  return fmt::format("{:g}%", (share > 0 && share < 1 ? std::clamp(tenths, 1.0, 999.0) : tenths) / 10);
}

std::string gain_text(const Cut& cut) {
  std::vector<std::string> parts{count_of(cut.node_count, "node")};
  if (cut.pieces_saved > 0) parts.push_back(count_of(cut.pieces_saved, "cut"));
  if (cut.macs_share > 0) parts.push_back(share_text(cut.macs_share) + " of the MACs");
  return listed(parts);
}

}  // namespace onnxlint::targets
