#include "linter/shapes/interpreter.h"

#include <utility>

#include "linter/ops/custom_operators.h"
#include "linter/ops/traits.h"
#include "linter/shapes/budgets.h"
#include "linter/shapes/call.h"
#include "linter/shapes/extremes.h"
#include "linter/shapes/fallback.h"
#include "linter/shapes/runtime_form.h"
#include "linter/shapes/signature.h"
#include "linter/shapes/type_constraints.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

// The other kinds show only when the node runs, with the shapes and values that it then has.
bool stops_loading(FaultKind kind) {
  return kind == FaultKind::opset || kind == FaultKind::arity || kind == FaultKind::type ||
         kind == FaultKind::subgraph || kind == FaultKind::function;
}

// Kernels tend to return early on an empty tensor, before they check anything.
bool reads_empty_tensor(const Call& call) {
  const std::string_view domain = call.node().op->domain;
  if (call.is("Reshape") || call.is("Squeeze") || domain == "ai.onnx.ml" || domain == "com.microsoft") return false;
  const Shape shape = call.shape(0);
  if (has_trait(call.node(), Trait::convolves | Trait::pools)) return call.dim(0, 0).is(0) || call.dim(0, 1).is(0);
  if (has_trait(call.node(), Trait::broadcasts)) return false;
  return shape && std::ranges::any_of(*shape, [](const Expr& dim) { return dim.is(0); });
}

// A call may leave out an input of its function only if the nodes that read it can do without.
std::optional<Fault> check_omitted_arguments(const Call& call, const Schema& schema) {
  const Node& node = call.node();
  if (node.graph->role != GraphRole::function_body) return std::nullopt;
  for (std::size_t i = 0; i < std::min(node.inputs.size(), schema.inputs.list.size()); ++i) {
    if (!node.inputs[i] || call.has(i) || schema.inputs.list[i].presence != Presence::required) continue;
    return call
        .fault(FaultKind::function, "{} needs {}, which a call of {} leaves out", node, *node.inputs[i], *node.graph)
        .help("pass that input in the call")
        .tolerated(!call.always_runs());
  }
  return std::nullopt;
}

void infer_custom(Call& call) {
  const auto& op = static_cast<const CustomOperator&>(*call.schema());
  if (!op.infer) return;
  Progress& progress = *call.model().progress;
  // After a failure the activity stays, since it is what names the plugin.
  const char* caller = progress.activity.exchange(op.activity.c_str());
  try {
    op.infer(call);
  } catch (const Fault&) {
    progress.activity = caller;
    throw;
  }
  progress.activity = caller;
}

const OperatorRule* rule_for(const Operator& op, const Definition& definition) {
  static constexpr OperatorRule custom{infer_custom, Method::alone};
  if (op.custom && definition.is_tolerated()) return &custom;
  const OperatorRule* rule = find_operator_rule(op);
  return rule && (definition.is_tolerated() || rule->method == Method::assumed) ? rule : nullptr;
}

}  // namespace

Interpreter::Interpreter(Analyses& analyses, InferenceResults& results, Knowledge knowledge)
    : analyses_(analyses),
      model_(analyses.model()),
      definitions_(analyses.get<Definitions>()),
      schedule_(analyses.get<Schedule>()),
      results_(results),
      knowledge_(knowledge),
      declarations_(model_, results, knowledge == Knowledge::at_load,
                    [this](Fault fault) { record(std::move(fault)); }),
      evaluation_budget_(budget::expansion + (std::size_t{4} * model_.node_count)),
      has_run_(model_.graphs.size()) {
  results_.facts.resize(model_.value_count);
  results_.is_reachable.resize(model_.graphs.size());
  for (const Operator* op : model_.operators) {
    const OperatorRule* rule = rule_for(*op, definitions_.of(*op));
    rules_.push_back(rule && (knowledge == Knowledge::full || rule->method == Method::structural) ? rule : nullptr);
  }
}

void Interpreter::run() {
  if (std::optional<Fault> fault = check_runtime_import(model_)) record(std::move(*fault));
  for (const Graph* graph : model_.graphs) {
    if (graph->role == GraphRole::main) run_graph(*graph, {}, Reach::always);
    if (graph->role == GraphRole::training) run_graph(*graph, {}, Reach::sometimes);
  }
  if (knowledge_ == Knowledge::full && !results_.course) finish_functions();
  if (!may_expand()) budget::note_exhausted(budget::Kind::many_calls, analyses_);
  if (results_.symbols.was_outgrown()) budget::note_exhausted(budget::Kind::long_expression, analyses_);
  faults_.move_into(results_);
  results_.contradictions = declarations_.contradictions();
}

std::vector<Facts> Interpreter::run_graph(const Graph& graph, std::span<const Facts> inputs, Reach reach,
                                          std::optional<Fault>* doom) {
  if (results_.course && reach == Reach::unproven) return std::vector<Facts>(graph.outputs.size());
  const Reach outer_reach = std::exchange(reach_, std::max(reach_, reach));
  std::optional<Fault> outer_doom = reach == Reach::always ? std::nullopt : std::exchange(doom_, std::nullopt);
  ++depth_;
  has_run_[graph.id] = true;
  if (reach_ != Reach::unproven) results_.is_reachable[graph.id] = true;

  for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
    const Value& value = *graph.inputs[i].value;
    if (i < inputs.size()) {
      store(value, declarations_.reconcile(value, inputs[i], reach_ == Reach::always));
    } else if (!value.is_initializer()) {
      store(value, declarations_.of_input(graph, graph.inputs[i]));
    }
  }
  for (const Value* value : graph.values) {
    const bool is_passed = value->input && std::cmp_less(value->input - graph.inputs.data(), inputs.size());
    if (value->is_initializer() && !is_passed) store(*value, declarations_.of_initializer(*value));
  }
  if (observer_) observer_->enter(graph, frames_.empty() ? nullptr : frames_.back().caller);
  for (const Node* node : schedule_.order(graph)) run_node(*node);
  if (observer_) observer_->leave(graph);
  declarations_.check_further_entries(graph);

  --depth_;
  reach_ = outer_reach;
  if (doom) *doom = doom_;
  if (reach != Reach::always) doom_ = std::move(outer_doom);
  return mapped(graph.outputs, [&](const ValueInfo& output) { return results_.facts[output.value->id]; });
}

void Interpreter::run_node(const Node& node) {
  model_.progress->reach(node);
  ++evaluated_;
  const std::size_t first_output = outputs_.size();
  // One more takes what a rule says of absent outputs.
  for (std::size_t i = 0; i <= node.outputs.size(); ++i) outputs_.emplace_back();
  Call call(*this, node, first_output);
  if (const std::optional<Facts> supposed = supposition_ ? supposition_(node) : std::nullopt) {
    call.out(0) = *supposed;
  } else {
    infer(call);
  }
  node.for_each_subgraph([&](const Graph& subgraph) {
    if (std::ranges::find(call.subgraphs_run_, &subgraph) == call.subgraphs_run_.end()) {
      run_graph(subgraph, {}, Reach::sometimes);
    }
  });

  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    if (!node.outputs[i]) continue;
    Facts facts = call.out(i);
    facts.is_assumed = facts.is_assumed || call.reads_assumed_;
    const bool was_typed = facts.has_type();
    facts = declarations_.reconcile(*node.outputs[i], facts, reach_ == Reach::always);
    if (std::optional<Fault> fault =
            !was_typed && call.fits_schema_ ? check_output_type(call, i, facts) : std::nullopt) {
      record(std::move(*fault));
      facts = {};
    }
    store(*node.outputs[i], results_.given.empty() ? facts : declarations_.with_given_shape(*node.outputs[i], facts));
  }
  if (observer_) observer_->visit(call);
  outputs_.erase(outputs_.begin() + static_cast<std::ptrdiff_t>(first_output), outputs_.end());
}

void Interpreter::infer(Call& call) {
  const Node& node = call.node();
  const Definition& definition = definitions_.of(node);
  const std::optional<std::span<const Attribute>> attributes = resolve_attributes(node);
  call.attributes_ = attributes.value_or(node.attributes);

  if (std::optional<Fault> fault = check_connected(node)) {
    record(std::move(*fault));
    return;
  }
  if (std::ranges::any_of(call.attributes_, is_malformed)) return;
  if (definition.runtime) call.schema_ = &nearest_runtime_schema(call);
  if (const Schema* schema = call.schema()) {
    std::vector<Fault> faults = check_signature(node, call.attributes_, *schema);
    const bool is_fit = std::ranges::none_of(faults, &Fault::is_certain);
    const bool is_of_other_opset = !is_fit && faults.front().kind == FaultKind::opset;
    if (!definition.may_be_outdated) {
      for (Fault& fault : faults) record(std::move(fault));
    }
    // A node in another opset's form yields the same types, and the fix of the next such node needs them.
    if (is_of_other_opset) bind_types(call);
    if (!is_fit || avoided_.contains(&node)) return;
    std::optional<Fault> fault = check_omitted_arguments(call, *schema);
    if (!fault) fault = bind_types(call);
    if (fault) {
      if (!definition.may_be_outdated) record(std::move(*fault));
      return;
    }
    call.fits_schema_ = faults.empty() && !definition.may_be_outdated;
  }
  if (!attributes) return;
  if (const Function* callee = definitions_.callee(node)) {
    call_function(call, *callee);
  } else {
    apply_rules(call);
  }
}

void Interpreter::apply_rules(Call& call) {
  const OperatorRule* rule = rules_[call.node().op->id];
  try {
    if (rule) rule->infer(call);
    if (rule && rule->method == Method::assumed) call.out(0).is_assumed = true;
    if (rule && is_index_type(call.out(0).element)) follow_extremes(call);
    if (call.schema() && call.schema()->native && (!rule || rule->method == Method::with_libonnx)) {
      fall_back_on_libonnx(call, knowledge_ == Knowledge::at_load);
    }
    for (std::size_t i = 0; call.fits_schema_ && i < call.output_count(); ++i) {
      if (std::optional<Fault> fault = check_output_type(call, i, call.out(i))) throw std::move(*fault);
    }
  } catch (Fault& fault) {
    for (std::size_t i = 0; i < call.output_count(); ++i) {
      call.out(i) = fault.kind == FaultKind::type ? Facts{} : type_only(call.out(i), results_.arena);
    }
    call.fits_schema_ = false;
    if (observer_ && fault.is_certain && !call.reads_assumed_) observer_->fail(fault);
    record_from_rule(std::move(fault), call);
  }
}

void Interpreter::store(const Value& value, Facts facts) {
  if (value.is_redefined || value.redefines()) facts = {};
  if (facts.shape && facts.shape->size() > budget::rank) {
    budget::note_exhausted(budget::Kind::high_rank, analyses_);
    facts.shape.reset();
  }
  // An unknown size still equals itself, which lets it cancel out later.
  const auto is_unknown = [](const Expr& dim) { return !dim.is_known() || dim.number().value_or(0) < 0; };
  if (facts.shape && std::ranges::any_of(*facts.shape, is_unknown)) {
    const std::span<Expr> dims = results_.arena.copy(*facts.shape);
    for (Expr& dim : dims) {
      if (is_unknown(dim)) dim = results_.symbols.opaque();
    }
    facts.shape = dims;
  }
  if (facts.shape && reach_ == Reach::always && !facts.is_assumed) {
    for (const Expr& dim : *facts.shape) results_.symbols.know_as_size(dim);
  }
  if (facts.values && !facts.count().is(static_cast<std::int64_t>(facts.values->size()))) facts.values.reset();
  results_.facts.set(value.id, facts);

  if (!value.graph->function) return;
  const auto [common, is_first] = across_calls_.emplace(value.id, facts);
  if (!is_first) common->second = join(common->second, facts, results_.arena);
}

void Interpreter::record(Fault fault, bool is_dormant) {
  if (!frames_.empty() && frames_.back().caller) {
    fault.notes.push_back(fmt::format("when {} is called by {}", *frames_.back().function, *frames_.back().caller));
  }
  faults_.add(std::move(fault), is_dormant, evaluated_);
}

void Interpreter::record_from_rule(Fault fault, const Call& call) {
  const auto doubt = [&](bool applies, std::string_view reason) {
    if (!applies || !fault.is_certain) return;
    fault.is_certain = false;
    fault.notes.emplace_back(reason);
  };
  if (definitions_.of(call.node()).may_be_outdated) {
    if (fault.kind != FaultKind::shape) return;  // A newer opset may allow more values and types.
    doubt(true, "the model's opset is newer than this build, and may define the operator differently");
  }
  // An attribute that a runtime ignores is wrong whether or not the node runs.
  const bool is_ignored = fault.kind == FaultKind::attribute && !fault.is_certain;
  const bool needs_to_run = knowledge_ == Knowledge::full && !stops_loading(fault.kind) && !is_ignored;
  if (needs_to_run) {
    const bool is_about_shapes = fault.kind != FaultKind::attribute;
    doubt(is_about_shapes && call.reads_assumed_, "this rests on a shape that the file declares and nothing confirms");
    doubt(call.rests_on_shared_name_, "this takes dimensions of the same name to be equal, as the standard says");
    doubt(is_about_shapes && reads_empty_tensor(call), "a runtime may skip the check, since the input is empty");
    if (fault.is_certain && !doom_) doom_ = fault;
    // The fault rules out the sizes that lead there: off a course, that is all of them.
    if (fault.is_certain && reach_ == Reach::always && guard_.is_known() && is_about_shapes) {
      results_.conditions.add(
          {.node = &call.node(), .relation = Relation::at_most, .left = 1, .right = 0, .guard = guard_});
    }
    doubt(reach_ != Reach::always, "the node is in a branch or loop body, and fails only when that runs");
  }
  record(std::move(fault), needs_to_run && reach_ == Reach::unproven);
}

}  // namespace onnxlint
