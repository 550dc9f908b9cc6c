// If, Loop, Scan and SequenceMap.

#include <array>
#include <utility>

#include "linter/shapes/call.h"
#include "linter/shapes/interpreter.h"

namespace onnxlint {
namespace {

// Each round makes at least one more size unknown; real loops settle in two.
constexpr int most_rounds = 5;

const Graph* subgraph(const Call& call, std::string_view name) {
  return call.given(name) ? call.given(name)->graph() : nullptr;
}

// Returns whether the arguments can be matched with the body's inputs by position.
bool check_inputs(const Call& call, const Graph& body, std::size_t passed, std::string_view which) {
  const auto is_required = [](const ValueInfo& input) { return input.value->is_required_input(); };
  if (body.inputs.size() == passed) {
    const auto stored = std::ranges::find_if_not(body.inputs, is_required);
    if (stored == body.inputs.end()) return true;
    throw call.fault(FaultKind::subgraph, "input {} of {} is also one of its initializers", *stored, body)
        .help("rename or remove the initializer; a subgraph's input cannot have a default");
  }
  Fault fault = call.fault(FaultKind::subgraph, "{} has {}, but is passed {}", body,
                           count_of(body.inputs.size(), "input"), passed);
  if (!std::cmp_equal(std::ranges::count_if(body.inputs, is_required), passed)) {
    throw std::move(fault).help("its inputs must be {}; it can read outer values by name", which);
  }
  if (call.model().ir_version >= 4) {
    call.report(std::move(fault)
                    .note("the others are its own initializers")
                    .help("take them off its list of inputs")
                    .tolerated());
  }
  return std::ranges::all_of(body.inputs.first(passed), is_required);
}

void check_outputs(const Call& call, const Graph& body, std::size_t wanted, std::string_view which) {
  if (body.outputs.size() == wanted) return;
  throw call
      .fault(FaultKind::subgraph, "{} has {}, but must have {}", body, count_of(body.outputs.size(), "output"), wanted)
      .help("its outputs must be {}", which);
}

void require_one_element(const Call& call, std::size_t input, std::string_view role) {
  if (!differ(call.in(input).count(), 1)) return;
  throw call
      .fault(FaultKind::shape, "the {} of {} must have one element, but {} has shape {}", role, call.node(),
             call.name(input), shape_text(*call.shape(input)))
      .help("reduce it to a single value; to choose element by element, use `Where`")
      .settled();
}

void require_passed_values(const Call& call, std::size_t first) {
  for (std::size_t i = first; i < call.input_count(); ++i) {
    if (call.node().input(i)) continue;
    throw call.fault(FaultKind::arity, "{} leaves its input {} empty, which its body needs", call.node(), i)
        .help("pass a value for it");
  }
}

void check_carried_type(const Call& call, const Graph& body, std::size_t output, const Facts& before,
                        const Facts& after) {
  // An empty optional may be filled on the first round.
  if (!types_differ(before, after) || before.kind == TypeKind::optional || after.kind == TypeKind::optional) return;
  throw call
      .fault(FaultKind::type, "{} turns a {} value into {} {} for the next round", body, type_text(before),
             type_text(after), body.outputs[output])
      .help("a value that is carried from round to round must keep its type: cast it back");
}

// One result for each round, stacked along a new axis.
Facts stacked(Call& call, const Graph& body, std::size_t output, const Facts& result, const Expr& rounds,
              std::int64_t axis) {
  if (result.kind != TypeKind::unknown && !result.is_tensor()) {
    throw call
        .fault(FaultKind::type, "{} collects {}, which is {} and not a tensor", body, body.outputs[output],
               type_text(result))
        .help("carry it from round to round instead");
  }
  Facts stack{.kind = TypeKind::tensor, .is_assumed = result.is_assumed, .element = result.element};
  if (!result.shape) return stack;
  const std::size_t at = call.require_axis(axis, result.shape->size() + 1, "an entry in `scan_output_axes`");
  stack.shape = call.arena().copy(with_axis(*result.shape, at, rounds));
  return stack;
}

// A body is held to the shapes that it declares for its inputs, except for the values that a Loop carries.
void check_declared_shape(const Call& call, const Graph& body, const ValueInfo& input, const Facts& passed) {
  if (!input.type || !input.type->shape || !passed.rank()) return;
  if (!has_other_numbers(*input.type->shape, *passed.shape)) return;
  call.report(
      call.fault(FaultKind::shape, "{} declares its input {} as {}, but is passed {}", body, input, *input.type, passed)
          .help("declare it with the shape that it is passed{}",
                call.is("Scan") ? ": a scanned input loses the scanned axis" : "")
          .tolerated(call.may_be_precise()));
}

// Whether `wider`, made by joining, still says all that `facts` says about shapes.
bool is_settled(const Facts& facts, const Facts& wider) {
  const auto is_kept = [](const Expr& a, const Expr& b) { return a.is(b) || !a.is_known(); };
  if (facts.shape && (!wider.shape || !std::ranges::equal(*facts.shape, *wider.shape, is_kept))) return false;
  return !facts.item || (wider.item && is_settled(*facts.item, *wider.item));
}

// The body's first two inputs are scalars or one-element vectors, as it declares them.
std::vector<Facts> loop_arguments(Call& call) {
  std::vector<Facts> arguments{{.kind = TypeKind::tensor, .element = ElementType::int64},
                               {.kind = TypeKind::tensor, .element = ElementType::boolean}};
  const std::span<const ValueInfo> declared = subgraph(call, "body")->inputs;
  for (std::size_t i = 0; i < 2 && i < declared.size(); ++i) {
    if (!declared[i].type || !declared[i].type->shape || declared[i].type->shape->size() > 1) continue;
    arguments[i].shape = call.arena().copy(std::vector<Expr>(declared[i].type->shape->size(), 1));
  }
  if (call.may_be_precise() && (!call.has(1) || call.scalar(1).is(1)))
    arguments[1].values = call.arena().copy(std::array{Expr(1)});
  for (std::size_t i = 2; i < call.input_count(); ++i) {
    arguments.push_back(call.may_be_precise() ? call.in(i) : type_only(call.in(i), call.arena()));
    arguments.back().forget_values();
  }
  return arguments;
}

// Evaluates the body until the facts of the carried values hold for every round.
std::vector<Facts> settle_loop(Call& call, const Graph& body, std::vector<Facts>& arguments, Reach reach) {
  // The body may treat the first round apart, as when its state starts empty.
  if (call.may_be_precise()) arguments[0].values = call.arena().copy(std::array{Expr(0)});
  for (int round = 1;; ++round) {
    const std::vector<Facts> results = call.run_subgraph(body, arguments, round == 1 ? reach : Reach::sometimes);
    bool has_settled = !std::exchange(arguments[0].values, std::nullopt);
    for (std::size_t i = 2; i < arguments.size(); ++i) {
      check_carried_type(call, body, i - 1, arguments[i], results[i - 1]);
      Facts wider = type_only(arguments[i], call.arena());
      if (round < most_rounds && call.may_be_precise() && results[i - 1].has_type() &&
          !types_differ(wider, results[i - 1])) {
        wider = join(arguments[i], results[i - 1], call.arena());
      }
      has_settled = has_settled && is_settled(arguments[i], wider);
      arguments[i] = wider;
    }
    if (has_settled) return results;
  }
}

// One entry for each scanned input or output, 0 if the attribute is not given.
std::vector<std::int64_t> per_scan(const Call& call, std::string_view name, std::size_t count) {
  const std::span<const std::int64_t> entries = call.items<std::int64_t>(name);
  if (!call.given(name)) return std::vector<std::int64_t>(count);
  const bool is_direction = name.ends_with("directions");
  if (entries.size() == count &&
      (!is_direction || std::ranges::all_of(entries, [](auto entry) { return entry == 0 || entry == 1; }))) {
    return {entries.begin(), entries.end()};
  }
  throw call
      .fault(FaultKind::attribute, "{} of {} has {}, but must have {}{}", quote(name), call.node(),
             count_of(entries.size(), "entry", "entries"), count, is_direction ? ", each 0 or 1" : "")
      .help("give one entry for each scanned {}", name.find("output") == std::string_view::npos ? "input" : "output");
}

// A size that is not made of the model's input symbols may differ from one item to the next.
Facts for_any_round(const Facts& result, Arena& arena) {
  Facts facts = type_only(result, arena);
  if (!result.shape) return facts;
  const std::span<Expr> dims = arena.copy(*result.shape);
  std::ranges::replace_if(dims, [](const Expr& size) { return !size.is_explicit(); }, Expr());
  facts.shape = dims;
  return facts;
}

}  // namespace

void shapes::branch(Call& call) {
  const Graph* then_graph = subgraph(call, "then_branch");
  const Graph* else_graph = subgraph(call, "else_branch");
  if (!then_graph || !else_graph) return;
  for (const Graph* graph : {then_graph, else_graph}) {
    check_inputs(call, *graph, 0, "none");
    check_outputs(call, *graph, call.output_count(), "one for each output of the node");
  }
  require_one_element(call, 0, "condition");

  const Expr condition = call.decide_branch();
  const Reach open = call.varies_with_data(0) ? Reach::sometimes : Reach::unproven;
  const auto reach_if = [&](bool is_then) {
    if (!condition.number()) return open;
    return condition.is(0) != is_then ? Reach::always : Reach::unproven;
  };
  std::optional<Fault> then_fault;
  std::optional<Fault> else_fault;
  const std::vector<Facts> if_true = call.run_subgraph(*then_graph, {}, reach_if(true), &then_fault);
  const std::vector<Facts> if_false = call.run_subgraph(*else_graph, {}, reach_if(false), &else_fault);
  if (!condition.number() && then_fault && else_fault)
    call.report(std::move(*then_fault).note("the other branch of {} fails too: {}", call.node(), else_fault->message));
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    if (types_differ(if_true[i], if_false[i])) {
      throw call
          .fault(FaultKind::type, "the branches of {} disagree on the type of output {}: {} is {} and {} is {}",
                 call.node(), i, then_graph->outputs[i], type_text(if_true[i]), else_graph->outputs[i],
                 type_text(if_false[i]))
          .help("cast the result of one branch to the type of the other");
    }
    call.out(i) = condition.is(0) ? if_false[i] : if_true[i];
    if (!condition.number()) call.out(i) = join(if_true[i], if_false[i], call.arena());
    if (!call.may_be_precise()) call.out(i).forget_values();
  }
}

void shapes::loop(Call& call) {
  const Graph* body = subgraph(call, "body");
  if (!body) return;
  std::vector<Facts> arguments = loop_arguments(call);
  const std::size_t carried = arguments.size() - 2;
  const bool is_positional =
      check_inputs(call, *body, arguments.size(), "the round, the condition, and each carried value");
  if (call.output_count() < carried) {
    throw call
        .fault(FaultKind::arity, "{} carries {}, but has {}", call.node(), count_of(carried, "value"),
               count_of(call.output_count(), "output"))
        .help("give it an output for each carried value, and then one for each collected value");
  }
  check_outputs(call, *body, call.output_count() + 1, "the condition, and then one for each output of the node");
  require_passed_values(call, 2);
  require_one_element(call, 0, "trip count");
  require_one_element(call, 1, "condition");
  if (!is_positional) return;
  check_declared_shape(call, *body, body->inputs[1], call.in(1));

  const bool starts = arguments[1].values.has_value();
  const bool runs = starts && (!call.has(0) || is_at_most(1, call.scalar(0)));
  const std::vector<Facts> results = settle_loop(call, *body, arguments, runs ? Reach::always : Reach::sometimes);
  check_carried_type(call, *body, 0, arguments[1], results[0]);
  const bool goes_on =
      starts && results[0].values && results[0].values->size() == 1 && results[0].values->front().is(1);
  const Expr rounds = goes_on ? max(call.scalar(0), 0) : Expr();
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    if (i >= carried) {
      call.out(i) = stacked(call, *body, i + 1, results[i + 1], rounds, 0);
      if (rounds.is(0)) call.out(i).shape.reset();
    } else {
      const bool changes_kind = results[i + 1].has_type() && results[i + 1].kind != arguments[i + 2].kind;
      call.out(i) = changes_kind ? type_only(results[i + 1], call.arena()) : arguments[i + 2];
    }
  }
}

void shapes::scan(Call& call) {
  const Graph* body = subgraph(call, "body");
  if (!body) return;
  const std::size_t first = call.version() < 9 ? 1 : 0;  // The first Scan took lengths, and a batch axis everywhere.
  require_passed_values(call, first);
  const std::size_t inputs = call.input_count() - first;
  const auto scanned = static_cast<std::size_t>(call.require_at_least("num_scan_inputs", 1));
  if (scanned > inputs || inputs - scanned > call.output_count()) {
    throw call
        .fault(FaultKind::attribute, "`num_scan_inputs` of {} is {}, but the node has {} and {}", call.node(), scanned,
               count_of(inputs, "input"), count_of(call.output_count(), "output"))
        .help("list the states first, then the scanned inputs; each state needs an output");
  }
  const std::size_t states = inputs - scanned;
  const bool is_positional = check_inputs(call, *body, inputs, "one for each input of the node");
  check_outputs(call, *body, call.output_count(), "one for each output of the node");
  const std::vector<std::int64_t> input_axes = per_scan(call, "scan_input_axes", scanned);
  const std::vector<std::int64_t> output_axes = per_scan(call, "scan_output_axes", call.output_count() - states);
  per_scan(call, first == 0 ? "scan_input_directions" : "directions", scanned);
  per_scan(call, "scan_output_directions", output_axes.size());
  if (!is_positional) return;

  Expr rounds;
  std::vector<Facts> arguments;
  for (std::size_t i = 0; i < inputs; ++i) {
    Facts& argument = arguments.emplace_back(type_only(call.in(first + i), call.arena()));
    if (!call.shape(first + i)) continue;
    call.require_rank_at_least(first + i, first + (i < states ? 0 : 1));
    if (first != 0) call.require_dim(first + i, 0, call.dim(first, 0), "the batch size");
    std::vector<Expr> dims = to_vector(call.shape(first + i)->subspan(first));
    if (i >= states) {
      const auto axis = static_cast<std::int64_t>(
          call.require_axis(input_axes[i - states], dims.size(), "an entry in `scan_input_axes`"));
      rounds = call.require_dim(first + i, axis + static_cast<std::int64_t>(first), rounds,
                                "the length of the other scanned inputs");
      dims.erase(dims.begin() + axis);
    }
    argument.shape = call.arena().copy(dims);
    argument.is_assumed = call.in(first + i).is_assumed;
    check_declared_shape(call, *body, body->inputs[i], argument);
  }
  const std::vector<Facts> results =
      call.run_subgraph(*body, arguments, first == 0 && is_at_most(1, rounds) ? Reach::always : Reach::sometimes);
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    if (i < states) check_carried_type(call, *body, i, arguments[i], results[i]);
    call.out(i) = i < states ? arguments[i] : stacked(call, *body, i, results[i], rounds, output_axes[i - states]);
    if (first != 0 && call.out(i).shape) call.set_shape(i, with_axis(*call.out(i).shape, 0, call.dim(first, 0)));
  }
}

void shapes::sequence_map(Call& call) {
  const Graph* body = subgraph(call, "body");
  if (!body) return;
  require_passed_values(call, 0);
  const bool is_positional = check_inputs(call, *body, call.input_count(), "one for each input of the node");
  check_outputs(call, *body, call.output_count(), "one for each output of the node");
  if (!is_positional) return;
  std::vector<Facts> arguments;
  for (std::size_t i = 0; i < call.input_count(); ++i) {
    const Facts& input = call.in(i);
    arguments.push_back(input.is_tensor() ? input : Facts{});
    if (input.item) arguments.back() = *input.item;
    arguments.back().is_assumed = input.is_assumed;
    check_declared_shape(call, *body, body->inputs[i], arguments.back());
  }
  const std::vector<Facts> results = call.run_subgraph(*body, arguments, Reach::sometimes);
  for (std::size_t i = 0; i < results.size(); ++i) {
    call.out(i) = {.kind = TypeKind::sequence,
                   .is_assumed = results[i].is_assumed,
                   .shape = call.in(0).shape,
                   .item = &call.arena().make(for_any_round(results[i], call.arena()))};
    if (!call.may_be_precise()) call.out(i) = type_only(call.out(i), call.arena());
  }
}

}  // namespace onnxlint
