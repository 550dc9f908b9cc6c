#include "linter/cost/meter.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <utility>

#include "linter/ops/traits.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

using Cause = Uncounted::Cause;

// Exporters write `while` as a loop with the largest trip count that their integers hold.
constexpr std::int64_t endless_trips = std::numeric_limits<std::int32_t>::max();

const Graph* graph_in(const Call& call, std::string_view name) {
  return call.given(name) ? call.given(name)->graph() : nullptr;
}

// Its result is the memory of its first input under another shape.
bool is_view(const Node& node) {
  static constexpr auto views =
      std::to_array<std::string_view>({"Dropout", "Flatten", "Identity", "Reshape", "Squeeze", "Unsqueeze"});
  return node.input(0) && std::ranges::any_of(views, [&](std::string_view type) { return node.is(type); });
}

bool repeats_a_body(const Node& node) { return node.is("Loop") || node.is("Scan") || node.is("SequenceMap"); }

Uncounted lacking_all(Cause cause, const Node& node) {
  return {.cause = cause, .node = &node, .lacks_macs = true, .lacks_flops = true, .lacks_memory = true};
}

struct Rounds {
  Amount count;
  bool is_sure = true;
  std::size_t first_collected = 0;  // The outputs from this one on grow while the body runs.
};

Rounds rounds_of_loop(const Call& call, const Facts& goes_on) {
  const std::size_t carried = std::max<std::size_t>(call.input_count(), 2) - 2;
  if (call.scalar(1).is(0)) return {0, true, carried};
  const bool is_sure = (!call.has(1) || call.scalar(1).is(1)) && goes_on.values && goes_on.values->size() == 1 &&
                       goes_on.values->front().is(1);
  const Expr trips = max(call.scalar(0), 0);
  return {is_sure || !is_at_most(endless_trips, trips) ? Amount(trips) : Amount::unknown(), is_sure, carried};
}

// The first `Scan` took lengths before its other inputs, and had a batch axis everywhere.
Rounds rounds_of_scan(const Call& call) {
  const auto scanned = std::min(static_cast<std::size_t>(call.integer("num_scan_inputs")), call.input_count());
  const std::size_t first = call.input_count() - scanned;
  if (call.version() < 9) return {Amount(call.dim(first, 0)) * call.dim(first, 1), !call.has(0), first - 1};
  const std::span<const std::int64_t> axes = call.items<std::int64_t>("scan_input_axes");
  return {call.dim(first, axes.empty() ? 0 : axes.front()), true, first};
}

Rounds rounds_of_map(const Call& call) {
  const Shape& length = call.in(0).shape;
  return {length && length->size() == 1 ? length->front() : Expr()};
}

}  // namespace

Meter::Meter(Analyses& analyses, const InferenceResults& results)
    : definitions_(analyses.get<Definitions>()),
      results_(results),
      rules_(mapped(analyses.model().operators, [](const Operator* op) { return find_work_rule(*op); })),
      bases_(analyses.model().value_count, Basis::data) {}

void Meter::enter(const Graph& graph, const Node* caller) {
  Run& run = runs_.emplace_back(Run{Activations(graph)});
  for (const Value* value : graph.values) bases_[value->id] = value->is_initializer() ? Basis::stored : Basis::data;
  for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
    const Value& input = *graph.inputs[i].value;
    if (graph.role == GraphRole::function_body) {  // The caller holds the arguments.
      bases_[input.id] = caller && caller->input(i) ? bases_[caller->input(i)->id] : Basis::stored;
      continue;
    }
    const bool is_loop_control = graph.owner && graph.owner->is("Loop") && i < 2;
    if (input.is_initializer() || is_loop_control || run.activations.hold(input, bytes_of(facts(input)))) continue;
    run.bill.uncounted.push_back(
        {.cause = Cause::unknown_size, .node = graph.owner, .value = &input, .lacks_memory = true});
  }
  run.bill.peak.add({run.activations.bytes(), graph.owner});
}

void Meter::leave(const Graph& graph) {
  Bill bill = std::move(runs_.back().bill);
  runs_.pop_back();
  if (graph.role == GraphRole::main) {
    main_ = std::move(bill);
  } else if (!runs_.empty()) {
    runs_.back().inner.insert_or_assign(graph.id, std::move(bill));
  }
}

void Meter::visit(Call& call) {
  const Node& node = call.node();
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i]) call.out(i) = facts(*node.outputs[i]);  // With what the file declares.
  }
  const Function* callee = definitions_.callee(node);
  const WorkRule rule = callee ? nullptr : rules_[node.op->id];
  const Basis basis = basis_of(call, rule != nullptr);
  for (const Value* output : node.outputs) {
    if (output) bases_[output->id] = basis;
  }

  if (callee) {
    count_once(call, *callee->body);
  } else if (node.is("If")) {
    count_branches(call);
  } else if (repeats_a_body(node) && graph_in(call, "body")) {
    count_rounds(call, *graph_in(call, "body"));
  } else if (basis == Basis::data) {
    count_operator(call, rule);
  }
  hold_outputs(call);
  runs_.back().inner.clear();
  runs_.back().activations.release_after(node);
}

// Runtimes fold what is computed from stored tensors, and the arithmetic on shapes is too little to matter.
Meter::Basis Meter::basis_of(Call& call, bool has_rule) const {
  const Node& node = call.node();
  if (!has_rule || is_random(node) || !runs_.back().inner.empty()) return Basis::data;
  Basis basis = Basis::stored;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    if (!call.has(i)) continue;
    const Basis read = bases_[node.inputs[i]->id];
    if (!ignores_elements(node, i)) basis = std::max(basis, read);
    if (i == 0) basis = std::max(basis, std::min(read, Basis::sizes));
  }
  const bool is_about_shapes = node.is("Shape") || Call::is_small(call.out(0).count());
  return basis == Basis::sizes && !is_about_shapes ? Basis::data : basis;
}

Uncounted Meter::gap_in(const Call& call) const {
  const Node& node = call.node();
  for (const std::span<const Value* const> side : {node.inputs, node.outputs}) {
    for (const Value* value : side) {
      if (!value || facts(*value).is_omitted) continue;
      const Facts& known = facts(*value);
      const bool is_sized =
          known.rank() ? std::ranges::all_of(*known.shape, &Expr::is_explicit) : bytes_of(known).is_known();
      if (!is_sized) return {.cause = Cause::unknown_size, .node = &node, .value = value};
    }
  }
  return {.cause = results_.input_symbols.empty() ? Cause::too_large : Cause::needs_numbers, .node = &node};
}

void Meter::count_operator(Call& call, WorkRule rule) {
  const Node& node = call.node();
  if (!rule) {
    Uncounted& gap = runs_.back().bill.uncounted.emplace_back(lacking_all(Cause::no_rule, node));
    gap.lacks_memory = !runs_.back().inner.empty();
    return;
  }
  const Work work = rule(call);
  charge(call, work, call.out(0).is_assumed ? 0 : work.flops);
  node.for_each_subgraph([&](const Graph& subgraph) { count_once(call, subgraph); });
}

void Meter::count_once(Call& call, const Graph& graph) {
  const Bill* inner = inner_bill(call, &graph);
  if (!inner) return;
  charge_inner(call, *inner, 1, inner->sure_flops);
  take_over(call, *inner, 0, true);
  if (!rules_[call.node().op->id]) inherit_bases(call.node(), graph);
}

void Meter::count_branches(Call& call) {
  const std::array graphs{graph_in(call, "else_branch"), graph_in(call, "then_branch")};
  std::array bills{inner_bill(call, graphs[0]), inner_bill(call, graphs[1])};
  if (!bills[0] || !bills[1]) return;
  if (const Expr condition = call.scalar(0); condition.number()) {
    count_once(call, *graphs.at(condition.is(0) ? 0 : 1));
    return;
  }
  if (bills[0]->total.flops.estimate() > bills[1]->total.flops.estimate()) std::swap(bills[0], bills[1]);
  const auto [cheaper, dearer] = bills;
  const bool is_cheaper_surer = cheaper->sure_flops.estimate() > dearer->sure_flops.estimate();
  charge_inner(call, *dearer, 1, (is_cheaper_surer ? dearer : cheaper)->sure_flops);
  for (const Bill* branch : bills) take_over(call, *branch, 0, false);
  if (!(dearer->total.flops - cheaper->total.flops).is_zero()) runs_.back().bill.worst_cases.push_back(&call.node());
}

void Meter::count_rounds(Call& call, const Graph& body) {
  const Node& node = call.node();
  const Bill* inner = inner_bill(call, &body);
  if (!inner) return;
  Rounds rounds = node.is("Scan") ? rounds_of_scan(call) : rounds_of_map(call);
  if (node.is("Loop")) rounds = rounds_of_loop(call, body.outputs.empty() ? Facts() : facts(*body.outputs[0].value));
  if (rounds.count.is_zero()) return;

  Bill& bill = runs_.back().bill;
  if (!rounds.count.is_known()) {
    const auto may_lack = [&](const Amount& each_round, bool Uncounted::* lacks) {
      return !each_round.is_zero() || std::ranges::any_of(inner->uncounted, lacks);
    };
    const Uncounted gap{.cause = Cause::unknown_rounds,
                        .node = &node,
                        .lacks_macs = may_lack(inner->total.macs, &Uncounted::lacks_macs),
                        .lacks_flops = may_lack(inner->total.flops, &Uncounted::lacks_flops)};
    if (gap.lacks_flops) bill.uncounted.push_back(gap);
    rounds = {1, false, rounds.first_collected};
  } else if (!rounds.is_sure) {
    bill.worst_cases.push_back(&node);
  }
  charge_inner(call, *inner, rounds.count, rounds.is_sure ? inner->sure_flops * rounds.count : 0);

  Amount collected;
  for (std::size_t i = rounds.first_collected; i < node.outputs.size(); ++i) {
    const Amount bytes = bytes_of(call.out(i));
    if (bytes.is_known()) collected = collected + bytes;
  }
  take_over(call, *inner, collected, rounds.is_sure);
}

void Meter::hold_outputs(Call& call) {
  const Node& node = call.node();
  Run& run = runs_.back();
  bool has_grown = false;
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    const Value* output = node.outputs[i];
    if (!output || bases_[output->id] != Basis::data) continue;
    if (i == 0 && is_view(node)) {
      run.activations.share(*output, *node.input(0));
      continue;
    }
    // A map's type does not say how many entries it has.
    const Amount bytes = bytes_of(call.is("ZipMap") ? call.in(0) : call.out(i));
    if (run.activations.hold(*output, bytes)) {
      has_grown = true;
      continue;
    }
    Uncounted gap = gap_in(call);
    if (!bytes.is_known() && (gap.value || bits_of(call.out(i).element) == 0))
      gap = {Cause::unknown_size, &node, output};
    gap.lacks_memory = true;
    run.bill.uncounted.push_back(gap);
  }
  if (has_grown && run.activations.bytes().is_known())
    run.bill.peak.add({run.activations.bytes(), &node, !call.out(0).is_assumed});
}

void Meter::inherit_bases(const Node& node, const Graph& graph) {
  for (std::size_t i = 0; i < std::min(node.outputs.size(), graph.outputs.size()); ++i) {
    if (node.outputs[i]) bases_[node.outputs[i]->id] = bases_[graph.outputs[i].value->id];
  }
}

Bill* Meter::inner_bill(const Call& call, const Graph* graph) {
  Run& run = runs_.back();
  const auto found = graph ? run.inner.find(graph->id) : run.inner.end();
  if (found != run.inner.end()) return &found->second;
  run.bill.uncounted.push_back(lacking_all(Cause::not_entered, call.node()));
  return nullptr;
}

void Meter::charge(const Call& call, const Work& work, const Amount& sure_flops) {
  Bill& bill = runs_.back().bill;
  const Work total = bill.total + work;
  Work& own = bill.by_node[&call.node()];
  for (Amount Work::* const measure : {&Work::macs, &Work::flops}) {
    if (!(total.*measure).is_known()) continue;
    bill.total.*measure = total.*measure;
    own.*measure = own.*measure + work.*measure;
  }
  if (Amount sure = bill.sure_flops + sure_flops; sure.is_known() && total.flops.is_known())
    bill.sure_flops = std::move(sure);
  if (total.is_known()) return;
  Uncounted& gap = bill.uncounted.emplace_back(gap_in(call));
  gap.lacks_macs = !total.macs.is_known();
  gap.lacks_flops = !total.flops.is_known();
}

void Meter::charge_inner(const Call& call, const Bill& inner, const Amount& times, const Amount& sure_flops) {
  charge(call, inner.total * times, sure_flops);
  for (const auto& [node, work] : inner.by_node) {
    Work& sum = runs_.back().bill.by_node[node];
    sum = sum + (work * times);
  }
}

// All but the work: the memory, and what there is to say about the count.
void Meter::take_over(const Call& call, const Bill& inner, const Amount& further_bytes, bool is_sure) {
  Run& run = runs_.back();
  if (!run.bill.peak.add_within(inner.peak, run.activations.bytes() + further_bytes, is_sure))
    run.bill.uncounted.emplace_back(gap_in(call)).lacks_memory = true;
  std::ranges::copy(inner.uncounted, std::back_inserter(run.bill.uncounted));
  run.bill.partly_counted.insert(inner.partly_counted.begin(), inner.partly_counted.end());
  if (std::ranges::any_of(inner.uncounted, &Uncounted::lacks_flops)) run.bill.partly_counted.insert(&call.node());
  std::ranges::copy(inner.worst_cases, std::back_inserter(run.bill.worst_cases));
}

}  // namespace onnxlint
