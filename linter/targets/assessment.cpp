#include "linter/targets/assessment.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/conditions/facts.h"
#include "linter/model/wording.h"
#include "linter/ops/constant_node.h"
#include "linter/shapes/inference.h"
#include "linter/shapes/runtime_form.h"
#include "linter/structure/call_graph.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "linter/structure/liveness.h"
#include "linter/targets/explain.h"

namespace onnxlint::targets {
namespace {

// Whether the node only leads to a `Shape` or `Size` of something fixed, which an optimizer replaces by a constant.
bool feeds_only_a_fixed_shape(const Node& start, const Inference& inference) {
  constexpr int longest_chain = 64;
  const Node* node = &start;
  for (int step = 0; step < longest_chain && node->outputs.size() == 1; ++step) {
    const Value* value = node->output(0);
    if (!value || value->is_output || value->uses.size() != 1) return false;
    node = value->uses.front().node;
    if (node->is("Shape") || node->is("Size")) return inference.of(value).count().number().has_value();
  }
  return false;
}

class Assessor {
 public:
  Assessor(const Target& target, Analyses& analyses)
      : target_(target),
        profile_(*target.profile),
        analyses_(analyses),
        model_(analyses.model()),
        definitions_(analyses.get<Definitions>()),
        inference_(analyses.get<Inference>()),
        support_(target, analyses),
        is_faulty_(model_.node_count) {
    for (const Fault& fault : inference_.faults()) {
      if (fault.is_certain && fault.site.node) is_faulty_[fault.site.node->id] = true;
    }
  }

  std::vector<Problem> run() && {
    check_versions();
    check_model(target_);
    for (const Graph* graph : model_.graphs) {
      if (!is_judged(*graph)) continue;
      for (const Node& node : graph->nodes) check_node(node);
    }
    for (Group& group : groups_) {
      Problem problem = explain_answer(target_, group.answer, *group.node, analyses_);
      problem.is_invalid = is_invalid(*group.node);
      problem.doubt(std::string(group.doubt));
      problem.nodes = std::move(group.nodes);
      if (const std::size_t others = problem.nodes.size() - 1)
        problem.note(fmt::format("the same holds for {}", count_of(others, "other node")));
      problems_.push_back(std::move(problem));
    }
    return std::move(problems_);
  }

  std::vector<std::optional<Status>> places() && {
    std::vector<std::optional<Status>> places(model_.node_count);
    for (const Graph* graph : model_.graphs) {
      if (!is_judged(*graph)) continue;
      for (const Node& node : graph->nodes) {
        model_.progress->reach(node);
        if (!is_replaced_on_loading(node) && !is_removed(node)) places[node.id] = support_.of(node).status;
      }
    }
    return places;
  }

 private:
  // The nodes of one operator that got one answer.
  struct Group {
    const Node* node;
    Answer answer;
    std::string_view doubt;
    std::vector<const Node*> nodes;
  };

  void check_versions() {
    if (const VersionLimit* limit = broken_limit(target_, std::nullopt, model_.ir_version)) {
      problems_.push_back(explain_limit(target_, *limit, model_, nullptr));
    }
    for (const OpsetImport& import : model_.opsets) {
      const VersionLimit* limit = broken_limit(target_, import.domain, import.version);
      if (!limit || imported_version(model_.opsets, import.domain) != import.version) continue;
      if (outside_limits_.contains(import.domain)) continue;
      problems_.push_back(explain_limit(target_, *limit, model_, &import));
      problems_.back().is_invalid = import.domain == "com.microsoft" && check_runtime_import(model_);
      outside_limits_[import.domain] = problems_.back().blocks() && problems_.back().is_certain;
    }
  }

  void check_model(const Target& target) {
    for (const Restriction& restriction : target.profile->restrictions) {
      const bool applies = std::ranges::count(restriction.operators, Restriction::whole_model) != 0 &&
                           includes(restriction.releases, target.release) &&
                           restriction.opsets.has(imported_version(model_.opsets, ""));
      if (applies && (!restriction.when || restriction.when->holds(nullptr, analyses_) == true)) {
        problems_.push_back(explain_restriction(target, restriction, analyses_));
      }
    }
    if (target.fallback()) check_model(*target.fallback());
  }

  bool is_judged(const Graph& graph) {
    if (graph.function && !includes(profile_.inlines_functions, target_.release)) return false;
    if (!analyses_.get<CallGraph>().is_loaded(graph)) return false;
    for (const Node* owner = graph.owner; owner; owner = owner->graph->owner) {
      if (is_removed(*owner)) return false;
    }
    return true;
  }

  bool is_folded(const Value& value) {
    const auto& dependence = analyses_.get<Dependence>();
    if (profile_.folds == Folding::shapes) return conditions::facts::is_foldable(value, analyses_).number != 0;
    return profile_.folds == Folding::constants ? !dependence.on_input(value) : !dependence.on_input_data(value);
  }

  // Whether the target is rid of the node before it needs to support it.
  bool is_removed(const Node& node) {
    if (profile_.drops_unused && !analyses_.get<Liveness>().is_live(node)) return true;
    if (profile_.folds == Folding::nothing || is_random(node) || !definitions_.of(node).is_tolerated()) return false;
    return std::ranges::all_of(node.outputs, [&](const Value* value) { return !value || is_folded(*value); });
  }

  [[nodiscard]] bool is_invalid(const Node& node) const {
    const Definition& definition = definitions_.of(node);
    const Standing standing = definition.standing;
    const bool is_undefined = standing == Standing::unknown || standing == Standing::withdrawn ||
                              standing == Standing::not_yet || standing == Standing::not_imported;
    return is_faulty_[node.id] || (is_undefined && !definition.is_tolerated());
  }

  // Why the target may get past a node that it does not support.
  std::string_view doubt_about(const Node& node, const Answer& answer) {
    if (answer.status != Status::unsupported) return {};
    if (outside_limits_.contains(node.op->domain)) return "the profile does not cover this opset";
    if (!inference_.is_reachable(*node.graph)) return "the node is in a branch that an optimizer may remove";
    if (feeds_only_a_fixed_shape(node, inference_))
      return "only its shape is used, so an optimizer may remove the node";
    if (node.graph->function && profile_.folds != Folding::nothing)
      return "it may be folded once its function is inlined";
    if (answer.restriction && answer.restriction->effect == Effect::fails) {
      if (node.graph->role != GraphRole::main) return "the node is not in the main graph, and may never run";
      if (!analyses_.get<Liveness>().is_live(node)) return "the node reaches no output, and may never run";
    }
    const auto is_assumed = [&](const Value* value) { return inference_.of(value).is_assumed; };
    if (answer.restriction && answer.restriction->when && answer.restriction->when->reads_shapes &&
        std::ranges::any_of(node.inputs, is_assumed)) {
      return "the shapes rest on declarations that nothing confirms";
    }
    return {};
  }

  [[nodiscard]] bool is_replaced_on_loading(const Node& node) const {
    return (includes(profile_.inlines_functions, target_.release) && definitions_.callee(node)) ||
           (!profile_.schemas.empty() && becomes_initializer(node));
  }

  void check_node(const Node& node) {
    if (is_replaced_on_loading(node)) return;
    // An opset that is refused outright is the one cause, and says nothing of the operators in it.
    if (const auto limit = outside_limits_.find(node.op->domain); limit != outside_limits_.end() && limit->second)
      return;
    const Answer answer = support_.of(node);
    if (answer.status == Status::supported || is_removed(node)) return;
    // Arithmetic on shapes and constants costs nothing wherever it runs.
    const Value* output = node.first_output();
    if (answer.status == Status::fallback && output && !is_random(node) &&
        !analyses_.get<Dependence>().on_input_data(*output)) {
      return;
    }
    const auto [position, is_new] = group_index_.try_emplace(support_.cause_key(node, answer), groups_.size());
    const std::string_view doubt = doubt_about(node, answer);
    if (is_new) groups_.push_back({&node, answer, doubt, {}});
    Group& group = groups_[position->second];
    group.nodes.push_back(&node);
    // The strongest case speaks for the group.
    const auto weakness = [&](const Node& at, std::string_view why) { return std::pair(is_invalid(at), !why.empty()); };
    if (weakness(node, doubt) < weakness(*group.node, group.doubt))
      group = {&node, answer, doubt, std::move(group.nodes)};
  }

  const Target& target_;
  const Profile& profile_;
  Analyses& analyses_;
  const Model& model_;
  const Definitions& definitions_;
  const Inference& inference_;
  Support support_;
  std::vector<bool> is_faulty_;                      // By node id.
  std::map<std::string_view, bool> outside_limits_;  // By domain: whether it is certainly refused.
  std::map<CauseKey, std::size_t> group_index_;
  std::vector<Group> groups_;
  std::vector<Problem> problems_;
};

}  // namespace

std::vector<Problem> assess(const Target& target, Analyses& analyses) { return Assessor(target, analyses).run(); }

std::vector<std::optional<Status>> place_nodes(const Target& target, Analyses& analyses) {
  return Assessor(target, analyses).places();
}

}  // namespace onnxlint::targets
