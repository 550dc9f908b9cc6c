#include <cmath>

#include "linter/cost/cost.h"
#include "linter/cost/summary.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/platform/byte_source.h"
#include "linter/shapes/inference.h"
#include "linter/structure/call_chains.h"
#include "linter/structure/call_graph.h"
#include "linter/structure/chains.h"
#include "linter/structure/data_files.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"

namespace onnxlint::rules::resource_exhaustion {
namespace {

const Option<std::int64_t> max_tensor_mib{"max-tensor-mib", 2048, "The size from which a tensor counts as huge."};

// How much larger than all that the model stores and takes an honest tensor can be.
constexpr double greatest_growth = 1000;
// So many times `max-tensor-mib` is more than most devices have, however large the model is.
constexpr double beyond_devices = 8;
// What is no more than so many times the inputs is as large as the caller made it.
constexpr double usual_growth = 4;
constexpr double most_inlined_nodes = 1e7;
constexpr double most_rounds = 1e9;

std::string size_text(double bytes) {
  return bytes < 0x1p63 ? byte_size(static_cast<std::uint64_t>(bytes)) : "more than 8 EiB";
}

// With each dynamic size taken as 1.
double least_bytes(const Facts& facts) {
  if (!facts.is_tensor() || !facts.shape) return 0;
  double bytes = std::max(bits_of(facts.element), 8) / 8.0;
  for (const Expr& size : *facts.shape) bytes = std::min(1e100, bytes * static_cast<double>(size.number().value_or(1)));
  return bytes;
}

double input_bytes(const Model& model, const Inference& inference) {
  double bytes = 0;
  for (const ValueInfo& input : model.graph->inputs) {
    if (input.value->is_required_input()) bytes += least_bytes(inference.of(input.value));
  }
  return bytes;
}

double honest_bytes(const Model& model, Context& context) {
  auto bytes = static_cast<double>(model.bytes->size());
  for (const DataFile& data : context.get<DataFiles>().all()) bytes += static_cast<double>(data.file.size);
  return bytes + input_bytes(model, context.get<Inference>());
}

// A large model can be honest and still not fit: one finding, for the largest tensor that it computes in a call.
void check_activations(const Model& model, Context& context, double huge) {
  const Inference& inference = inference_at_given_sizes(context.analyses());
  const double least = std::max(huge, usual_growth * input_bytes(model, inference));
  const Value* largest = nullptr;
  double most = 0;
  for (const Graph* graph : model.graphs) {
    if (!inference.is_reachable(*graph) || !context.get<CallGraph>().is_loaded(*graph)) continue;
    for (const Value* value : graph->values) {
      const double bytes = value->producer && !inference.of(*value).is_assumed ? least_bytes(inference.of(*value)) : 0;
      if (bytes < least || bytes <= most || !context.get<Dependence>().on_input(*value)) continue;
      largest = value;
      most = bytes;
    }
  }
  if (!largest) return;
  const Facts& facts = inference.of(*largest);
  Report report = context.report(*largest, "{} makes a tensor of {}{}{}", *largest->producer,
                                 numbers_of(facts.shape) ? "" : "at least ", size_text(most),
                                 model.given_sizes.empty() ? "" : " at the given sizes");
  report.note("{} is {}", *largest, facts);
  const Figure peak = summary_of(context.analyses().get<Cost>()).peak_activation_bytes;
  if (peak.number >= most) report.note("at their peak, the activations take {}", figure_text(peak, Measure::bytes));
  report.help(
      "{}, unless the device has that much memory to spare",
      model.given_sizes.empty() ? "export with a smaller batch or length, or with dynamic ones" : "use smaller sizes");
  if (most < beyond_devices * huge) report.lower_to(Severity::note);
}

void check_tensors(const Model& model, Context& context) {
  const auto& inference = context.get<Inference>();
  const double huge = static_cast<double>(context.option(max_tensor_mib)) * 0x1p20;
  const double limit = std::max(huge, greatest_growth * honest_bytes(model, context));
  double most = 0;
  std::vector<bool> is_explained(model.value_count);  // Huge, or computed from what is.
  bool has_huge = false;
  for (const Graph* graph : model.graphs) {
    for (const Value* value : graph->values) {
      const Node* node = value->producer;
      if (node && has_huge) {
        node->for_each_read([&](const Value& read) {
          if (is_explained[read.id]) is_explained[value->id] = true;
        });
      }
      const Facts& facts = inference.of(*value);
      const double bytes = least_bytes(facts);
      most = std::max(most, bytes);
      if (bytes < limit || is_explained[value->id]) continue;
      is_explained[value->id] = has_huge = true;
      // A dense constant of that size is malformed, and a body's value is reported where it is made.
      const bool is_made_here =
          node ? !facts.constant && !node->op->function && !node->is("If") : value->sparse_initializer() != nullptr;
      if (!is_made_here || facts.is_assumed || !context.get<CallGraph>().is_loaded(*graph)) continue;
      const std::string maker = node ? in_words(*node) : "sparse initializer " + quote(value->name);
      context
          .report(*value, "{} {} {}, from a file of {}", maker, node ? "makes a tensor of" : "unpacks to",
                  size_text(bytes), byte_size(model.bytes->size()))
          .note("{} is {}", *value, facts)
          .note("a runtime that folds constants may ask for the memory while it loads the model")
          .help("correct the size; load a stranger's model only under a memory limit");
    }
  }
  if (!has_huge && (most >= huge || !model.given_sizes.empty())) check_activations(model, context, huge);
}

class Loops {
 public:
  explicit Loops(Context& context) : context_(context), inference_(context.get<Inference>()) {}

  // `outer` is how often the loops around the graph run it.
  void check(const Graph& graph, double outer) {
    for (const Node& node : graph.nodes) {
      if (!node.has_subgraphs) continue;
      const std::optional<double> rounds = node.is("Loop") ? certain_rounds(node) : std::nullopt;
      const double total = outer * rounds.value_or(1);
      if (total >= most_rounds) report(node, *rounds, total);
      node.for_each_subgraph([&](const Graph& inner) { check(inner, total >= most_rounds ? 0 : total); });
    }
  }

 private:
  [[nodiscard]] std::optional<std::int64_t> number(const Value* value) const {
    const auto numbers = inference_.integers(value);
    return numbers && numbers->size() == 1 ? std::optional(numbers->front()) : std::nullopt;
  }

  // Once the loop has started. Absent if its body can stop it.
  [[nodiscard]] std::optional<double> certain_rounds(const Node& loop) const {
    const Graph* body = loop.attribute("body") ? loop.attribute("body")->graph() : nullptr;
    if (!body || body->inputs.size() < 2 || body->outputs.empty() || number(loop.input(1)) == 0) return std::nullopt;
    const Value* goes_on = originals_.of(body->outputs[0].value);
    const bool never_stops = number(body->outputs[0].value) == 1 || goes_on == body->inputs[1].value ||
                             (goes_on && goes_on == originals_.of(loop.input(1)));
    if (!never_stops) return std::nullopt;
    if (!loop.input(0)) return HUGE_VAL;
    const std::optional<std::int64_t> count = number(loop.input(0));
    return count ? std::optional(static_cast<double>(*count)) : std::nullopt;
  }

  void report(const Node& loop, double rounds, double total) {
    Report report = std::isinf(rounds) ? context_.report(loop, "{} never ends", loop)
                                       : context_.report(loop, "{} runs its body {:.3g} times", loop, total);
    report.note("{}, and its body never turns the condition false",
                std::isinf(rounds) ? "it has no trip count" : fmt::format("its trip count is {:.0f}", rounds));
    if (std::isfinite(rounds) && total > rounds) report.note("the loops around it account for the rest");
    if (std::isfinite(total)) report.gist("{:.0f} rounds", total);
    report.help("give it a trip count that it can reach, or a condition that changes");
  }

  Context& context_;
  const Inference& inference_;
  ChainStarts originals_{[](const Node& node) { return has_trait(node, Trait::copies | Trait::casts); }};
};

void check_calls(const Model& model, Context& context) {
  if (model.functions.empty() || !context.get<CallChains>().recursions().empty()) return;
  const auto& definitions = context.get<Definitions>();
  std::vector<const Function*> callees_first;
  for (const Function& function : model.functions) callees_first.push_back(&function);
  std::ranges::sort(callees_first, {},
                    [&](const Function* each) { return context.get<CallChains>().depth_from(*each); });

  std::vector<double> sizes(model.graphs.size());  // Once inlined, by the id of the body.
  for (const Graph* graph : model.graphs) {
    if (graph->function) sizes[graph->function->body->id] += static_cast<double>(graph->nodes.size());
  }
  const auto size_of_call = [&](const Node& node) {
    return definitions.callee(node) ? sizes[definitions.callee(node)->body->id] : 0;
  };
  for (const Function* function : callees_first) {
    for (const Node* call : context.get<CallGraph>().calls_in(*function))
      sizes[function->body->id] += size_of_call(*call);
  }

  const Node* largest = nullptr;
  double total = 0;
  for (const Graph* graph : model.graphs) {
    if (graph->root().role != GraphRole::main) continue;
    for (const Node& node : graph->nodes) {
      total += size_of_call(node);
      if (!largest || size_of_call(node) > size_of_call(*largest)) largest = &node;
    }
  }
  if (!largest || total < most_inlined_nodes) return;
  context.report(*largest, "function calls turn the model's {} into {:.2g}", count_of(model.node_count, "node"), total)
      .note("{} alone becomes {:.2g} nodes, and runtimes inline every call while they load", *largest,
            size_of_call(*largest))
      .gist("{:.0f} nodes", total)
      .help("repeat a step with `Loop`; load a stranger's model only under a memory limit");
}

void check(const Model& model, Context& context) {
  check_tensors(model, context);
  check_calls(model, context);
  Loops loops(context);
  for (const Graph* graph : model.graphs) {
    if (!graph->owner && context.get<CallGraph>().is_loaded(*graph)) loops.check(*graph, 1);
  }
}

}  // namespace

extern const Rule rule{
    .id = "resource-exhaustion",
    .category = Category::security,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A model asks for a huge tensor, loops without end, or explodes into function calls.",
            .why = "A few hundred bytes can take all the memory or time of whatever runs them, often while loading. It "
                   "is reported for a tensor of 2 GiB or more that is also 1,000 times the size of the model and its "
                   "inputs, for loops that certainly run a billion rounds, and for calls that inline to ten million "
                   "nodes.\n\n"
                   "A model of any size is reported for the largest tensor that it computes, if that has 2 GiB or more "
                   "and is four times its inputs: as a note, and from 16 GiB as a warning. Free dimensions count as 1 "
                   "unless `--shape` or `--dim` gives them. `max-tensor-mib` moves all these sizes.",
            .remedy = "Correct the size or the loop. Load a stranger's model only in a process with limits.",
            .quiet = "Sizes that come from the values of the inputs. A loop with a huge trip count and a condition "
                     "that can end it, "
                     "as exporters write `while`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[1] x) => (float[1] y) <int64[3] size = {100000, 100000, 100000}> {
  zeros = ConstantOfShape(size)
  sum = ReduceSum<keepdims = 0>(zeros)
  y = Add(x, sum)
})",
        },
    .options = {&max_tensor_mib},
    .check_model = check,
};

}  // namespace onnxlint::rules::resource_exhaustion
