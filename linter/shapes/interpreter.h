#pragma once

#include <functional>
#include <map>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "linter/shapes/declarations.h"
#include "linter/shapes/fault_log.h"
#include "linter/shapes/observer.h"
#include "linter/shapes/operator_table.h"
#include "linter/shapes/pin_log.h"
#include "linter/shapes/results.h"
#include "linter/structure/definitions.h"
#include "linter/structure/schedule.h"

namespace onnxlint {

enum class Knowledge : std::uint8_t {
  full,
  at_load,  ///< No more than ONNX Runtime knows while loading: libonnx's inference, and no computed values.
};

/// Whether a graph runs. The order is from the strongest claim to the weakest.
enum class Reach : std::uint8_t {
  always,
  sometimes,
  unproven,  ///< Never, or under a condition on shapes, which is there to keep unfit shapes out.
};

/// Evaluates a model on facts in place of tensors, node by node, into subgraphs and through function calls.
class Interpreter {
 public:
  /// The facts of a node's first output, to be taken in place of evaluating it. Absent for most nodes.
  using Supposition = std::function<std::optional<Facts>(const Node&)>;

  Interpreter(Analyses& analyses, InferenceResults& results, Knowledge knowledge);

  /// Keeps a node that is known to be faulty away from libonnx, which might crash on it.
  void avoid(const Node& node) { avoided_.insert(&node); }
  void suppose(Supposition supposition) { supposition_ = std::move(supposition); }
  void observe(Observer& observer) { observer_ = &observer; }
  void run();

 private:
  friend class Call;

  // A call of a function, with its attributes resolved.
  struct Frame {
    const Node* caller = nullptr;  // Null when a function is evaluated on its own.
    const Function* function = nullptr;
    std::span<const Attribute> attributes;
  };

  std::vector<Facts> run_graph(const Graph& graph, std::span<const Facts> inputs, Reach reach);
  void run_node(const Node& node);
  void infer(Call& call);
  void apply_rules(Call& call);
  void call_function(Call& call, const Function& function);
  std::vector<Facts> run_function(const Frame& frame, std::span<const Facts> arguments);
  void finish_functions();
  std::optional<std::span<const Attribute>> resolve_attributes(const Node& node);
  void store(const Value& value, Facts facts);
  void record(Fault fault, bool is_dormant = false);
  void record_from_rule(Fault fault, const Call& call);
  [[nodiscard]] bool may_expand() const { return evaluated_ < evaluation_budget_; }

  Analyses& analyses_;
  const Model& model_;
  const Definitions& definitions_;
  const Schedule& schedule_;
  InferenceResults& results_;
  const Knowledge knowledge_;
  PinLog pins_;
  Declarations declarations_;
  std::vector<const OperatorRule*> rules_;  // By operator id.
  std::unordered_set<const Node*> avoided_;
  Supposition supposition_;
  Observer* observer_ = nullptr;

  std::vector<Facts> outputs_;  // A stack: each node being evaluated owns a stretch of it.
  std::vector<Frame> frames_;
  Reach reach_ = Reach::always;
  std::size_t depth_ = 0;
  std::size_t evaluated_ = 0;
  std::size_t evaluation_budget_;
  bool skipped_a_call_ = false;
  std::vector<bool> has_run_;                    // By graph id.
  std::map<std::uint32_t, Facts> across_calls_;  // By value id, for values in functions.
  FaultLog faults_;
};

}  // namespace onnxlint
