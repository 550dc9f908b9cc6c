#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "linter/cost/activations.h"
#include "linter/cost/cost.h"
#include "linter/shapes/observer.h"
#include "linter/structure/definitions.h"

namespace onnxlint {

/// Adds up the cost while inference runs, because only then does a function's body have the shapes of one call.
class Meter final : public Observer {
 public:
  Meter(Analyses& analyses, const InferenceResults& results);

  void enter(const Graph& graph, const Node* caller) override;
  void visit(Call& call) override;
  void leave(const Graph& graph) override;

  /// Of the main graph.
  Bill bill() && { return std::move(main_); }

 private:
  // What a value is computed from, from the least that has to be done in each call to the most.
  enum class Basis : std::uint8_t { stored, sizes, data };

  struct Run {
    Activations activations;
    Bill bill;
    // By graph id: what the current node has run. Of several passes over a loop's body, the last holds for any round.
    std::map<std::uint32_t, Bill> inner;
  };

  [[nodiscard]] Basis basis_of(Call& call, bool has_rule) const;
  [[nodiscard]] const Facts& facts(const Value& value) const { return results_.facts[value.id]; }
  /// Why an amount of the node is unknown.
  [[nodiscard]] Uncounted gap_in(const Call& call) const;

  void count_operator(Call& call, WorkRule rule);
  void count_branches(Call& call);
  void count_rounds(Call& call, const Graph& body);
  void count_once(Call& call, const Graph& graph);
  void hold_outputs(Call& call);
  void inherit_bases(const Node& node, const Graph& graph);

  /// Null, and noted as uncounted, if inference did not run the graph.
  Bill* inner_bill(const Call& call, const Graph* graph);
  void charge(const Call& call, const Work& work, const Amount& sure_flops);
  void charge_inner(const Call& call, const Bill& inner, const Amount& times, const Amount& sure_flops);
  void take_over(const Call& call, const Bill& inner, const Amount& further_bytes, bool is_sure);

  const Definitions& definitions_;
  const InferenceResults& results_;
  std::vector<WorkRule> rules_;  // By operator id.
  std::vector<Basis> bases_;     // By value id.
  std::vector<Run> runs_;        // A stack.
  Bill main_;
};

}  // namespace onnxlint
