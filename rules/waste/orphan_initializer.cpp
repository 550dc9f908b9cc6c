#include "linter/analysis/learned.h"
#include "linter/edit/removal.h"
#include "linter/engine/context.h"
#include "linter/structure/liveness.h"
#include "linter/structure/stored_tensors.h"
#include "rules/listing.h"

namespace onnxlint::rules::orphan_initializer {
namespace {

const Option<std::int64_t> min_bytes{"min-bytes", 0, "Smaller initializers are not reported."};

// Offers to remove those that can go without loss or, once there are none, the others.
void offer_removal(Report& report, std::vector<const Value*> values, const Model& model) {
  const auto is_passed = [&](const Value* value) { return is_part_of_interface(*value, model); };
  const auto may_be_learned = [&](const Value* value) { return holding_of(*value, model) != Holding::bookkeeping; };
  const auto matters = [&](const Value* value) { return is_passed(value) || may_be_learned(value); };
  std::erase_if(values, [&](const Value* value) { return is_passed(value) && value->graph != model.graph; });
  if (values.empty() || !may_remove_values(model)) return;
  const bool is_safe = !std::ranges::all_of(values, matters);
  if (is_safe) std::erase_if(values, matters);

  const auto remove = [&](Edits& edits) {
    for (const Value* value : values) {
      remove_value(edits, *value);
      edits.touch(value->name);
    }
  };
  const bool is_one = values.size() == 1;
  std::string title = is_one ? fmt::format("remove initializer {}", *values.front())
                             : fmt::format("remove {} initializers, such as {}", values.size(), *values.front());
  if (is_safe) {
    report.fix(std::move(title), remove);
    return;
  }
  if (std::ranges::any_of(values, may_be_learned))
    title += fmt::format("; what {} learned is lost", is_one ? "it may have" : "they may have");
  if (std::ranges::any_of(values, is_passed))
    title += fmt::format("; a caller that passes {} as an input will fail", is_one ? "it" : "one");
  report.unsafe_fix(std::move(title), remove);
}

void report_weights(const Value& value, Context& context) {
  Report report =
      context.report(value, "initializer {} is never read, and wastes {}", value, byte_size(stored_size(value)));
  report.help("remove it{}; if its layer was meant to stay, it was disconnected by mistake",
              value.input ? ", and its entry among the inputs" : "");
  offer_removal(report, {&value}, context.model());
}

void report_leftovers(std::vector<const Value*> values, Context& context) {
  std::ranges::stable_sort(values, {}, &Value::name);
  const Value& first = *values.front();
  std::uint64_t bytes = 0;
  for (const Value* value : values) bytes += stored_size(*value);
  Report report = values.size() == 1
                      ? context.report(first, "initializer {} is never read, and wastes {}", first, byte_size(bytes))
                      : context.report(first, "{}, such as {}, are never read, and waste {}",
                                       count_of(values.size(), "initializer"), first, byte_size(bytes));
  note_others(report, values, pointee_in_words);
  report.help("remove {}; counters, scalars and shapes are no layer's weights", values.size() == 1 ? "it" : "them")
      .lower_to(Severity::note);
  offer_removal(report, std::move(values), context.model());
}

void check(const Model& model, Context& context) {
  const auto& liveness = context.get<Liveness>();
  std::vector<const Value*> leftovers;
  for (const Graph* graph : model.graphs) {
    if (!liveness.is_live(*graph) || graph->root().role == GraphRole::training) continue;
    for (const Value* value : graph->values) {
      // `dead-node` counts the weights that only dead nodes read.
      if (!value->is_initializer() || !value->uses.empty() || liveness.is_live(*value)) continue;
      if (stored_size(*value) < static_cast<std::uint64_t>(context.option(min_bytes))) continue;
      if (context.get<Annotations>().names(*value)) continue;
      if (holding_of(*value, model) == Holding::weights) {
        report_weights(*value, context);
      } else {
        leftovers.push_back(value);
      }
    }
  }
  if (!leftovers.empty()) report_leftovers(std::move(leftovers), context);
}

}  // namespace

extern const Rule rule{
    .id = "orphan-initializer",
    .category = Category::waste,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A weight that no node reads.",
            .why = "It adds to the size of the file and to the time to load it, and hands out weights that you may "
                   "have meant to remove. It can also show that a layer was lost when the graph was edited. "
                   "Leftovers that are no layer's weights, such as step counters, scalars and shapes, make one note.",
            .remedy = "Remove it from `graph.initializer`. To cut a model down, use `onnx.utils.extract_model`, which "
                      "keeps only what is needed.",
            .fix = "Removes it. That is safe only for integer counters and shapes, which cannot have been learned, and "
                   "only if callers cannot pass them as inputs.",
            .quiet = "A weight that is read only inside a subgraph, or that is an output. Weights of dead nodes are "
                     "counted by `dead-node`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,2] x) => (float[N,2] y) <float[2] "head.bias" = {0.1, 0.2}> {
  y = Relu(x)
})",
        },
    .options = {&min_bytes},
    .check_model = check,
};

}  // namespace onnxlint::rules::orphan_initializer
