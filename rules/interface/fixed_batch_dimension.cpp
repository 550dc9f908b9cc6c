#include <algorithm>
#include <cctype>

#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/structure/definitions.h"
#include "linter/structure/liveness.h"
#include "rules/interface/batch/dynamic_batch.h"
#include "rules/listing.h"

namespace onnxlint::rules::fixed_batch_dimension {
namespace {

// Recurrent layers put time, or the layer, before the batch. Stacked ones take their state through a Slice or Split.
bool feeds_recurrent_layer(const Value& value, const Definitions& definitions, bool may_be_sliced = true) {
  return std::ranges::any_of(value.uses, [&](const Use& use) {
    const Node& node = *use.node;
    if (has_trait(node, Trait::recurrent)) return definitions.integer(node, "layout").value_or(0) == 0;
    const bool is_slice = may_be_sliced && use.input == 0 && (node.is("Slice") || node.is("Split")) && node.output(0);
    return is_slice && feeds_recurrent_layer(*node.output(0), definitions, false);
  });
}

bool is_named_batch(const Dim& dim) {
  constexpr std::string_view word = "batch";
  const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == b; };
  return dim.name == "N" || dim.name == "B" || !std::ranges::search(dim.name, word, same_letter).empty();
}

std::string input_in_words(const BatchAxis& at) { return in_words(*at.first); }

void offer_dynamic_batch(Report& report, std::vector<BatchAxis> axes, Context& context) {
  if (context.contract().inputs && std::ranges::any_of(*context.contract().inputs, [](const ExpectedValue& input) {
        return input.type.has_value();
      }))
    return;
  const auto size_of = [](const BatchAxis& at) { return (*at.first->type->shape)[at.second].size; };
  std::erase_if(axes, [&, batch = size_of(axes.front())](const BatchAxis& at) { return size_of(at) != batch; });
  const std::optional<Edits> proven = free_batch(axes, context);
  if (!proven) return;
  report.unsafe_fix(fmt::format("let {} take any batch size; the inputs and outputs then declare `batch`",
                                listed_as(axes, input_in_words)),
                    [&](Edits& edits) { edits.add(*proven); });
}

void check(const Model& model, Context& context) {
  std::vector<BatchAxis> fixed;
  for (const ValueInfo& input : model.graph->inputs) {
    if (!input.value->is_required_input() || !input.type || !input.type->is_tensor()) continue;
    if (!context.get<Liveness>().is_live(*input.value)) continue;
    if (!input.type->shape) return;
    const std::span<const Dim> dims = *input.type->shape;
    const std::size_t axis =
        dims.size() == 3 && feeds_recurrent_layer(*input.value, context.get<Definitions>()) ? 1 : 0;
    // One dynamic batch is enough: the other inputs may have none, and `pinned-dimension` finds those that should.
    if (std::ranges::any_of(dims, is_named_batch) || (!dims.empty() && !dims[axis].is_fixed())) return;
    if (dims.size() >= 2) fixed.emplace_back(&input, axis);
  }
  if (fixed.empty()) return;

  const auto [first, axis] = fixed.front();
  Report report =
      context.report(*first->value, "the batch size of input {} is fixed at {}", *first, (*first->type->shape)[axis]);
  if (fixed.size() > 1) report.note("that of {} is fixed too", listed_as(std::span(fixed).subspan(1), input_in_words));
  if (axis == 1) report.note("it feeds a recurrent layer, whose batch is axis 1");
  const std::string for_pytorch =
      fmt::format("export with `dynamic_axes={{\"{}\": {{{}: \"batch\"}}}}`, or with `dynamic_shapes` under dynamo",
                  first->name, axis);
  report.help("to take any batch size, {}",
              context.choose({.pytorch = for_pytorch,
                              .tensorflow = "put `None` for it in the `input_signature`",
                              .paddle = "put `None` for it in the `InputSpec`",
                              .scikit_learn = "put `None` for it in `initial_types`",
                              .otherwise = "export again with that axis marked as dynamic"}));
  offer_dynamic_batch(report, std::move(fixed), context);
}

}  // namespace

extern const Rule rule{
    .id = "fixed-batch-dimension",
    .category = Category::interface,
    .severity = Severity::note,
    .manual =
        {
            .summary = "The batch axis of the inputs is a number.",
            .why =
                "The runtime refuses every other batch size. That is often intended, so this is a note, given once a "
                "model; raise its `severity` where every model must batch.",
            .remedy =
                "Export with `dynamic_axes` or `dynamic_shapes`. Editing the declared shape afterwards is not enough, "
                "since the graph may have the number baked in.",
            .fix = "Unsafe: names the axis `batch`, and frees the `Reshape` nodes behind it. It is offered only if "
                   "following the axis through the edited model, subgraphs and functions included, shows that every "
                   "node keeps the samples apart, and only if no contract gives the inputs' types.",
            .quiet =
                "Scalars and vectors, which have no batch axis, and models in which some input has a dynamic batch. "
                "The batch of a recurrent layer's input and state is axis 1.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[1,3,224,224] image) => (float[1,3,224,224] y) {
  y = Relu(image)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::fixed_batch_dimension
