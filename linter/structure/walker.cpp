#include "linter/structure/walker.h"

#include <algorithm>
#include <array>

#include "linter/structure/expansion_budget.h"

namespace onnxlint {
namespace {

// A very wide node costs as much as several.
constexpr std::size_t values_in_a_step = 16;

const Value* value_at(std::span<const ValueInfo> entries, std::size_t index) {
  return index < entries.size() ? entries[index].value : nullptr;
}

std::int64_t scan_axis(const Node& node, std::string_view name, std::size_t index) {
  const Attribute* axes = node.attribute(name);
  return axes && index < axes->list<std::int64_t>().size() ? axes->list<std::int64_t>()[index] : 0;
}

// Each input of the node goes to the parameter in the same position.
Crossing by_position(const Node& node, const Graph& graph, Passage::Kind kind) {
  Crossing crossing{.node = node, .is_call = !graph.owner};
  crossing.passages.reserve(graph.inputs.size());
  for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
    crossing.passages.push_back({kind, graph.inputs[i].value, node.input(i)});
  }
  return crossing;
}

// Each output of the node comes from the results in the same position, of up to two graphs.
Crossing from_results(const Node& node, std::span<const Graph* const> graphs, Passage::Kind kind) {
  Crossing crossing{.node = node};
  const auto result = [&](std::size_t graph, std::size_t index) {
    return graph < graphs.size() ? value_at(graphs[graph]->outputs, index) : nullptr;
  };
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i]) crossing.passages.push_back({kind, node.outputs[i], result(0, i), result(1, i)});
  }
  return crossing;
}

}  // namespace

// In each of the four lists the controls come first, then the carried values, then what is sliced or stacked.
struct Walker::Iteration {
  std::size_t control_inputs = 0;
  std::size_t control_parameters = 0;
  std::size_t control_results = 0;
  std::size_t carried = 0;
};

Walker::Walker(const Model& model, const Definitions& definitions, const Schedule& schedule)
    : progress_(*model.progress),
      definitions_(definitions),
      schedule_(schedule),
      visits_(model.graphs.size()),
      steps_left_(budget::steps_for(model.node_count)) {}

void Walker::walk(const Graph& root) {
  for (const ValueInfo& input : root.inputs) start(*input.value);
  visit(root);
}

void Walker::visit(const Graph& graph) {
  for (const Value* value : graph.values) {
    if (value->producer) break;
    if (value->is_initializer()) start(*value);
  }
  steps_left_ -= std::min(steps_left_, graph.nodes.size() + graph.inputs.size() + graph.initializers.size() + 1);
  visits_[graph.id] = Visit::under_way;
  ++depth_;
  for (const Node* node : schedule_.order(graph)) {
    progress_.reach(*node);
    steps_left_ -= std::min(steps_left_, (node->inputs.size() + node->outputs.size()) / values_in_a_step);
    const Function* callee = definitions_.callee(*node);
    const bool has_subgraphs = node->has_subgraphs && visit_subgraphs(*node);
    const bool is_call = callee && visit_call(*node, *callee->body);
    if (!has_subgraphs && !is_call) transfer(*node);
  }
  --depth_;
  visits_[graph.id] = Visit::done;
}

bool Walker::visit_call(const Node& node, const Graph& body) {
  if (!enters(node, body)) return false;
  if (steps_left_ == 0 || depth_ >= budget::nesting || visits_[body.id] == Visit::under_way) {
    has_skipped_calls_ = true;
    return false;
  }
  enter(by_position(node, body, Passage::Kind::whole));
  calls_.push_back(&node);
  visit(body);
  calls_.pop_back();
  Crossing out = from_results(node, std::array{&body}, Passage::Kind::whole);
  out.is_call = true;
  leave(out);
  return true;
}

bool Walker::visit_subgraphs(const Node& node) {
  std::vector<const Graph*> graphs;
  node.for_each_subgraph([&](const Graph& graph) {
    if (enters(node, graph)) graphs.push_back(&graph);
  });
  if (graphs.empty()) return false;
  const bool has_body = graphs.size() == 1;
  const std::size_t parameters = graphs.front()->inputs.size();
  const auto all_but = [&](std::size_t count) { return parameters - std::min(parameters, count); };
  if (node.is("If") && graphs.size() <= 2) {
    visit_branches(node, graphs);
  } else if (node.is("Loop") && has_body) {
    visit_rounds(node, *graphs.front(),
                 {.control_inputs = 2, .control_parameters = 2, .control_results = 1, .carried = all_but(2)});
  } else if (const auto scanned = definitions_.integer(node, "num_scan_inputs");
             node.is("Scan") && has_body && scanned) {
    // The first Scan took the lengths of the sequences.
    visit_rounds(node, *graphs.front(),
                 {.control_inputs = definitions_.version(node) < 9 ? 1U : 0U, .carried = all_but(*scanned)});
  } else if (node.is("SequenceMap") && has_body) {
    visit_rounds(node, *graphs.front(), {});
  } else {
    visit_unknown(node, graphs);
  }
  return true;
}

void Walker::visit_branches(const Node& node, std::span<const Graph* const> branches) {
  for (const Graph* branch : branches) {
    enter(by_position(node, *branch, Passage::Kind::opaque));
    visit(*branch);
  }
  Crossing out = from_results(node, branches, Passage::Kind::whole);
  out.deciders = {node.input(0)};
  std::erase(out.deciders, nullptr);
  leave(out);
}

void Walker::visit_rounds(const Node& node, const Graph& body, const Iteration& iteration) {
  using enum Passage::Kind;
  const auto argument = [&](std::size_t i) { return node.input(iteration.control_inputs + i); };
  const auto result = [&](std::size_t i) { return value_at(body.outputs, iteration.control_results + i); };
  Crossing in{.node = node};
  std::vector<Passage> back;
  for (std::size_t at = 0; at < body.inputs.size(); ++at) {
    const Value* parameter = body.inputs[at].value;
    const std::size_t i = at - iteration.control_parameters;
    if (at < iteration.control_parameters) {
      in.passages.push_back({opaque, parameter});
    } else if (i < iteration.carried) {
      in.passages.push_back({whole, parameter, argument(i)});
      if (result(i)) back.push_back({whole, parameter, result(i)});
    } else {
      const std::int64_t axis = scan_axis(node, "scan_input_axes", i - iteration.carried);
      in.passages.push_back({.kind = slice, .to = parameter, .from = argument(i), .axis = axis});
    }
  }

  // Once the budget has run out, one last round assumes nothing about the carried values.
  for (std::size_t round = 1;; ++round) {
    const bool is_last = steps_left_ == 0;
    for (Passage& passage : in.passages) {
      if (is_last && passage.kind == whole) passage.kind = opaque;
    }
    if (round == 1 || is_last) enter(in);
    visit(body);
    if (is_last || !carry(back, round)) break;
  }

  Crossing out{.node = node};
  for (std::size_t i = 0; i < iteration.control_inputs; ++i) out.deciders.push_back(node.input(i));
  if (iteration.control_results > 0) out.deciders.push_back(value_at(body.outputs, 0));
  std::erase(out.deciders, nullptr);
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    if (!node.outputs[i]) continue;
    if (i < iteration.carried) {
      out.passages.push_back({whole, node.outputs[i], argument(i), result(i)});
    } else {
      const std::int64_t axis = scan_axis(node, "scan_output_axes", i - iteration.carried);
      out.passages.push_back({.kind = stacked, .to = node.outputs[i], .from = result(i), .axis = axis});
    }
  }
  leave(out);
}

// Any input, and any result of any of its graphs, may have a say in any output.
void Walker::visit_unknown(const Node& node, std::span<const Graph* const> graphs) {
  Crossing out = from_results(node, {}, Passage::Kind::opaque);
  out.deciders.assign(node.inputs.begin(), node.inputs.end());
  std::erase(out.deciders, nullptr);
  for (const Graph* graph : graphs) {
    enter(by_position(node, *graph, Passage::Kind::opaque));
    visit(*graph);
    for (const ValueInfo& result : graph->outputs) out.deciders.push_back(result.value);
  }
  leave(out);
}

}  // namespace onnxlint
