#include "linter/structure/dataflow.h"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <string>

#include "linter/structure/chains.h"
#include "linter/structure/dependence.h"
#include "linter/structure/expansion_budget.h"
#include "tests/linter/load/wire_bytes.h"

namespace onnxlint::dataflow_test {
namespace {

struct Interval {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

// Every input is between 0 and 1, and every initializer is 10.
class Intervals final : public Dataflow<Interval> {
 public:
  explicit Intervals(Analyses& analyses) : Dataflow(analyses, {}) {}

  std::size_t rounds_before_widening = 3;
  std::string_view declined;  // The name of a subgraph.
  std::size_t transfers = 0;
  std::size_t deepest_call = 0;
  std::string log;

 protected:
  Interval source(const Value& value) override { return value.is_initializer() ? Interval{10, 10} : Interval{0, 1}; }

  Interval join(const Interval& a, const Interval& b) override {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
  }

  bool widen(Interval& carried, const Interval& next, std::size_t round) override {
    const Interval before = std::exchange(carried, join(carried, next));
    if (round >= rounds_before_widening && carried.high > before.high) carried.high = HUGE_VAL;
    return carried.low != before.low || carried.high != before.high;
  }

  [[nodiscard]] bool enters(const Node& /*node*/, const Graph& graph) const override {
    return declined.empty() || graph.name != declined;
  }

  void transfer(const Node& node) override {
    ++transfers;
    deepest_call = std::max(deepest_call, calls().size());
    const Interval a = of(node.input(0));
    const Interval b = of(node.input(1));
    if (node.is("Add")) {
      set(node.output(0), {a.low + b.low, a.high + b.high});
    } else {
      set(node.output(0), node.is("Identity") ? a : Interval());
    }
  }

  Interval pass(const Passage& passage) override {
    if (passage.kind == Passage::Kind::slice || passage.kind == Passage::Kind::stacked) {
      log += fmt::format("{}={}@{} ", passage.to->name, passage.from->name, passage.axis);
    }
    return Dataflow::pass(passage);
  }

  void leave(const Crossing& crossing) override {
    for (const Value* decider : crossing.deciders) log += fmt::format("{}? ", decider->name);
    Dataflow::leave(crossing);
  }
};

struct Walked {
  explicit Walked(const std::string& text, int opset = 17)
      : model(wire_bytes::must_load(
            fmt::format(R"(<ir_version: 8, opset_import: ["" : {}, "my" : 1]> {})", opset, text))) {}

  // The intervals of the outputs.
  std::string run() {
    flow.walk(*model->graph);
    std::string text;
    for (const ValueInfo& output : model->graph->outputs) {
      text += fmt::format("[{}, {}]", flow.of(output.value).low, flow.of(output.value).high);
    }
    return text;
  }

  std::unique_ptr<Model> model;
  Analyses analyses{*model};
  Intervals flow{analyses};
};

std::string function(const std::string& text) {
  return R"( <domain: "my", opset_import: ["" : 17, "my" : 1]> )" + text;
}

std::string identities(int count) {
  std::string nodes;
  for (int i = count; i > 0; --i) nodes += fmt::format("v{} = Identity(v{}) ", i, i - 1);
  return nodes;
}

const std::string branches = R"(g (c, x) => (y) <float ten = {10}> {
  y = If(c) <then_branch = t () => (p) { p = Add(x, ten) }, else_branch = e () => (q) { q = Add(x, x) }>
})";

const std::string counting_loop = R"(g (n, go, x) => (sum, same, all) <float ten = {10}> {
  sum, same, all = Loop(n, go, x, ten) <body = b (i, on, s, k) => (more, t, k, each) {
    more = Identity(on)  t = Add(s, k)  each = Add(k, x)
  }>
})";

}  // namespace

TEST_CASE("the walker visits each node once and after its producers, however long the chain") {
  Walked walked("g (v0) => (v50000) { " + identities(50'000) + " }");
  CHECK(walked.run() == "[0, 1]");
  CHECK(walked.flow.transfers == 50'000);
}

TEST_CASE("undefined values and those on a cycle are unknown") {
  CHECK(Walked("g (x) => (a, c) { a = Add(x, b)  b = Identity(a)  c = Identity(nothing) }").run() ==
        "[-inf, inf][-inf, inf]");
}

TEST_CASE("branches read outer values, and their results are joined") {
  Walked walked(branches);
  CHECK(walked.run() == "[0, 11]");
  CHECK(walked.flow.log == "c? ");
}

TEST_CASE("a branch that the domain declines has no say") {
  Walked walked(branches);
  walked.flow.declined = "e";
  CHECK(walked.run() == "[10, 11]");
  CHECK(walked.flow.transfers == 1);
}

TEST_CASE("a loop is repeated until widening settles what it carries") {
  Walked walked(counting_loop);
  CHECK(walked.run() == "[0, inf][10, 10][10, 11]");
  CHECK(walked.flow.transfers == 12);  // Four rounds of three nodes.
  CHECK(walked.flow.log == "n? go? more? all=each@0 ");
}

TEST_CASE("a loop that never settles ends with the budget, and its carried values are unknown") {
  Walked walked(counting_loop);
  walked.flow.rounds_before_widening = SIZE_MAX;
  CHECK(walked.run() == "[-inf, inf][-inf, inf][-inf, inf]");
  CHECK(walked.flow.transfers < budget::expansion);
}

TEST_CASE("carried values may change places") {
  CHECK(Walked(R"(g (n, x) => (p, q) <float ten = {10}> {
    p, q = Loop(n, , x, ten) <body = b (i, on, u, v) => (on, v, u) {}>
  })")
            .run() == "[0, 10][0, 10]");
}

TEST_CASE("a scan carries its states, slices its inputs and stacks its results") {
  const std::string body =
      "num_scan_inputs = 1, body = b (s, row) => (t, out) { t = Add(s, row)  out = Identity(row) }";
  const std::string head = "g (x, lengths) => (sum, all) <float ten = {10}> { sum, all = ";
  Walked scan(head + "Scan(ten, x) <scan_input_axes = [1], scan_output_axes = [-1], " + body + "> }");
  CHECK(scan.run() == "[10, inf][0, 1]");
  CHECK(scan.flow.log == "row=x@1 all=out@-1 ");

  Walked first_scan(head + "Scan(lengths, ten, x) <" + body + "> }", 8);
  CHECK(first_scan.run() == "[10, inf][0, 1]");
  CHECK(first_scan.flow.log == "row=x@0 lengths? all=out@0 ");
}

TEST_CASE("a map over a sequence carries nothing") {
  Walked walked("g (x) => (y) { y = SequenceMap(x) <body = b (item) => (twice) { twice = Add(item, item) }> }");
  CHECK(walked.run() == "[0, 2]");
  CHECK(walked.flow.transfers == 1);
}

TEST_CASE("the graphs of an unknown operator are visited, and nothing is assumed of what it passes") {
  Walked walked("g (x) => (y) { y = my.Search(x) <step = b (p) => (q, r) { q = Identity(p)  r = Identity(x) }> }");
  CHECK(walked.run() == "[-inf, inf]");
  const Graph& step = *walked.model->graphs.at(1);
  CHECK(walked.flow.of(step.outputs[0].value).high == HUGE_VAL);
  CHECK(walked.flow.of(step.outputs[1].value).high == 1);
  CHECK(walked.flow.log == "x? q? r? ");
}

TEST_CASE("each call of a function has its own arguments, also within another") {
  Walked walked("g (x) => (a, b, c) <float ten = {10}> { a = my.Four(x)  b = my.Four(ten)  c = my.Twice() }" +
                function("Four (p) => (r) { q = my.Twice(p)  r = my.Twice(q) }") +
                function("Twice (p) => (q) { q = Add(p, p) }") + function("Idle (p) => (q) { q = Identity(p) }"));
  CHECK(walked.run() == "[0, 4][40, 40][-inf, inf]");
  CHECK(walked.flow.deepest_call == 2);
  CHECK_FALSE(walked.flow.has_skipped_calls());
  CHECK(walked.flow.has_visited(*walked.model->functions[1].body));
  CHECK_FALSE(walked.flow.has_visited(*walked.model->functions[2].body));
}

TEST_CASE("calls that recurse, nest too deep or expand too far are skipped, and that is said") {
  std::string deep;
  std::string doubling;
  for (int i = 0; i < 200; ++i) {
    deep += function(fmt::format("F{} (p) => (q) {{ q = my.F{}(p) }}", i, i + 1));
    if (i < 40) doubling += function(fmt::format("F{0} (p) => (r) {{ q = my.F{1}(p)  r = my.F{1}(q) }}", i, i + 1));
  }
  for (const std::string& functions : {function("F0 (p) => (q) { q = my.F0(p) }"), deep, doubling}) {
    Walked walked("g (x) => (y) { y = my.F0(x) }" + functions);
    CHECK(walked.run() == "[-inf, inf]");
    CHECK(walked.flow.has_skipped_calls());
    CHECK(walked.flow.deepest_call < budget::nesting);
    CHECK(walked.flow.transfers < budget::expansion);
  }
}

TEST_CASE("a carried value that a loop's body makes random is no constant") {
  Walked walked(R"(g () => (y) <int64 n = {3}, float zero = {0}> {
    y = Loop(n, , zero) <body = b (i, on, s) => (on, t) { t = RandomUniformLike(s) }>
  })");
  const auto& dependence = walked.analyses.get<Dependence>();
  const Value& carried = *walked.model->graphs.at(1)->inputs[2].value;
  CHECK_FALSE(dependence.is_constant(carried));
  CHECK_FALSE(dependence.on_input(carried));
}

TEST_CASE("chains are followed to either end, and each link only once") {
  Walked walked("g (v0) => (v5000, y, a) { " + identities(5000) + "y = Log(v5000)  a = Identity(b)  b = Identity(a) }");
  const Graph& graph = *walked.model->graph;
  std::size_t links = 0;
  const ChainStarts starts([&](const Node& node) { return ++links > 0 && node.is("Identity"); });
  const auto starts_at_input = [&](const Node& node) { return starts.of(node.output(0)) == graph.inputs[0].value; };
  CHECK(std::ranges::count_if(graph.nodes, starts_at_input) == 5000);
  CHECK(links < 3 * graph.nodes.size());
  CHECK_FALSE(starts.of(graph.outputs[2].value));

  const ChainEnds ends(walked.analyses, [](const Use& use, Analyses& /*analyses*/) {
    return use.node->is("Log") ? ChainStep::found : ChainStep::pass;
  });
  CHECK(ends.of(graph.inputs[0].value) == graph.outputs[1].value->producer);
  CHECK_FALSE(ends.of(graph.outputs[2].value));
}

TEST_CASE("a search of a node's ancestry goes any distance, until all searches have used up the budget") {
  Walked walked("g (v0) => (v5000) { " + identities(5000) + " }");
  const Graph& graph = *walked.model->graph;
  const Ancestry ancestry(walked.analyses);
  const auto finds_input = [&] {
    return ancestry.search(*graph.outputs[0].value->producer, [](const Use& /*use*/, const Value& read) {
      return read.input ? ChainStep::found : ChainStep::pass;
    });
  };
  CHECK(finds_input() == graph.inputs[0].value->uses[0].node);
  std::size_t searches = 1;
  while (finds_input()) ++searches;
  CHECK(searches == budget::steps_for(5000) / 5000);
}

}  // namespace onnxlint::dataflow_test
