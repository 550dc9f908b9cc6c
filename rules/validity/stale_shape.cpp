#include <unordered_set>

#include "linter/axes/conflation.h"
#include "linter/edit/declaration_edits.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/shapes/inference.h"
#include "linter/structure/chains.h"
#include "rules/listing.h"
#include "rules/validity/loaded_shapes.h"

namespace onnxlint::rules::stale_shape {
namespace {

bool is_among(const ValueInfo* entry, std::span<const ValueInfo> entries) {
  return std::less_equal<>()(entries.data(), entry) && std::less<>()(entry, entries.data() + entries.size());
}

Report report(const Contradiction& stale, std::string_view role, Context& context) {
  const ValueInfo& declaration = *stale.declaration;
  Report report = context.report({*stale.graph, declaration}, "{}{} is declared as {}, but is {}", role, declaration,
                                 *declaration.type, stale.inferred);
  if (declaration.value->producer) report.note("it comes from {}", *declaration.value->producer);
  return report;
}

using Names = std::unordered_set<std::string>;

Names input_dimensions(Context& context) {
  Names names;
  for (const ValueInfo& input : context.model().graph->inputs) {
    for (const Expr& size : context.get<Inference>().of(input.value).shape.value_or(Dims())) {
      if (size.is_symbolic()) names.insert(in_words(size));
    }
  }
  return names;
}

bool follows(const Expr& size, std::string_view dimension) {
  return std::ranges::any_of(symbols_in(size), [&](const Expr& symbol) { return in_words(symbol) == dimension; });
}

// The axis that is just that dimension.
std::optional<std::size_t> axis_of(const Facts& facts, std::string_view dimension) {
  const Dims dims = facts.shape.value_or(Dims());
  const auto found = std::ranges::find(dims, dimension, [](const Expr& size) { return in_words(size); });
  return found == dims.end() ? std::nullopt : std::optional(found - dims.begin());
}

// The first axis that is declared with an input's dimension and does not follow it. Then the graph is the suspect.
std::optional<std::size_t> lost_axis(const Contradiction& stale, const Names& dimensions) {
  if (!stale.inferred.rank()) return std::nullopt;
  const std::span<const Dim> declared = *stale.declaration->type->shape;
  for (std::size_t axis = 0; axis < declared.size(); ++axis) {
    const std::string name(declared[axis].name);
    if (declared[axis].is_fixed() || !dimensions.contains(name)) continue;
    const bool is_kept =
        stale.axis ? !(*stale.inferred.shape)[axis].is_explicit() || follows((*stale.inferred.shape)[axis], name)
                   : axis_of(stale.inferred, name).has_value();
    if (!is_kept) return axis;
  }
  return std::nullopt;
}

// The last node on the way to `output` whose input has the dimension.
const Node* node_that_drops(const Value& output, std::string_view dimension, Context& context) {
  if (!output.producer) return nullptr;
  const auto& inference = context.get<Inference>();
  const auto has_it = [&](const Facts& facts) {
    return std::ranges::any_of(facts.shape.value_or(Dims()),
                               [&](const Expr& size) { return follows(size, dimension); });
  };
  const bool is_merged = has_it(inference.of(output));
  return context.get<Ancestry>().search(*output.producer, [&](const Use& use, const Value& read) {
    if (use.input >= use.node->inputs.size() || ignores_elements(*use.node, use.input)) return ChainStep::stop;
    const bool is_there = is_merged ? axis_of(inference.of(read), dimension).has_value() : has_it(inference.of(read));
    return is_there ? ChainStep::found : ChainStep::pass;
  });
}

void explain_lost_axis(Report& found, const Contradiction& stale, std::size_t axis, Context& context) {
  const std::string_view name = (*stale.declaration->type->shape)[axis].name;
  if (const std::optional<std::size_t> other = axis_of(stale.inferred, name)) {
    found.help("{} is on axis {}, not on axis {}: correct the declaration, or transpose the result", quote(name),
               *other, axis);
    return;
  }
  const Node* culprit = node_that_drops(*stale.declaration->value, name, context);
  if (culprit) found.note("{} is lost at {}", quote(name), *culprit);
  found.help("axis {} no longer follows {}: look for a literal size{}{}; if that is meant, correct the declaration",
             axis, quote(name), culprit ? " in that node" : "",
             context.choose({.pytorch = ", as from `int(x.shape[i])` or `len(x)`, or a Python loop",
                             .otherwise = ", or a loop that was unrolled"}));
}

void offer_declaration(Report& found, const Contradiction& stale, Context& context) {
  const ValueInfo& output = *stale.declaration;
  if (!can_declare_output(*output.value, stale.inferred, context)) return;
  // A name that is declared stays, since a number in its place could hide that the size was baked in.
  std::vector<Expr> sizes(stale.inferred.shape->begin(), stale.inferred.shape->end());
  std::vector<std::string> shown;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const Dim* declared = stale.axis ? &(*output.type->shape)[axis] : nullptr;
    if (declared && !declared->is_fixed() && !declared->name.empty() && sizes[axis].number()) sizes[axis] = {};
    shown.push_back(declared && !sizes[axis].is_explicit() ? in_words(*declared) : in_words(sizes[axis]));
  }
  Facts facts = stale.inferred;
  facts.shape = sizes;
  found.unsafe_fix(fmt::format("declare output {} as {}{}; callers that read the declaration see that", output,
                               facts.element, shown.empty() ? "" : fmt::format("[{}]", separated(shown, ","))),
                   [&](Edits& edits) { declare(edits, output, facts); });
}

void report_output(const Contradiction& stale, const Names& dimensions, Context& context) {
  Report found = report(stale, "output ", context);
  if (const std::optional<std::size_t> axis = lost_axis(stale, dimensions)) {
    explain_lost_axis(found, stale, *axis, context);
    return;
  }
  // The inferred size rests on a name that is wrong, and must not be declared.
  if (const auto conflation = stale.axis ? axes::find_conflation(context.analyses()) : std::nullopt;
      conflation && follows((*stale.inferred.shape)[*stale.axis], in_words(conflation->length))) {
    found.help("{} and {} both call a length {}: give each length its own name", *conflation->first,
               *conflation->second, quote(in_words(conflation->length)));
    return;
  }
  found.help("correct the declared shape{}",
             context.get<Exporter>().is_pytorch()
                 ? "; when exporting, give the outputs their own entries in `dynamic_axes`"
                 : "");
  offer_declaration(found, stale, context);
}

void report_inner(std::span<const Contradiction* const> entries, Context& context) {
  Report found = report(*entries.front(), "", context);
  const auto name_of = [](const Contradiction* other) { return in_words(*other->declaration); };
  if (entries.size() > 1) found.note("also stale: {}", listed_as(entries.subspan(1), name_of));
  found.subject("value_info");
  if (entries.front()->graph->owner) {
    found.help("correct the shapes that {} declares, or leave them out", *entries.front()->graph);
  } else {
    found.help("clear `graph.value_info`, and run `onnx.shape_inference.infer_shapes` if you want it back");
  }
  found.fix(fmt::format("refresh {}", count_of(entries.size(), "declared shape")), [&](Edits& edits) {
    for (const Contradiction* stale : entries) {
      const auto dims = context.get<LoadedShapes>().of(*stale->declaration->value);
      if (dims && stale->declaration->type->kind == TypeKind::tensor) {
        declare_shape(edits, *stale->declaration, *dims);
      } else {
        undeclare_shape(edits, *stale->declaration);
      }
    }
  });
}

// A misspelt key in `dynamic_axes` leaves the input fixed, while the output still claims a batch.
void check_claimed_batch(const Graph& graph, Context& context) {
  const auto is_dynamic = [](const ValueInfo& input) {
    return !input.type || !input.type->shape || !std::ranges::all_of(*input.type->shape, &Dim::is_fixed);
  };
  if (graph.inputs.empty() || std::ranges::any_of(graph.inputs, is_dynamic)) return;
  for (const ValueInfo& output : graph.outputs) {
    const Facts& facts = context.get<Inference>().of(*output.value);
    if (!output.type || !output.type->shape || output.type->shape->size() != facts.rank() || facts.rank() == 0U)
      continue;
    if (!output.type->shape->front().name.starts_with("batch") || !facts.shape->front().number() || facts.is_assumed)
      continue;
    report({&graph, &output, facts, 0}, "output ", context)
        .note("no input has a dynamic dimension")
        .advise({.pytorch = "check that each key of `dynamic_axes` is spelled as in `input_names`",
                 .otherwise = "export again with a dynamic batch on the inputs, or correct the declaration"});
    return;
  }
}

void check(const Model& model, Context& context) {
  // One edit outdates every declaration after it, so all but those of the interface make one finding.
  std::vector<const Contradiction*> inner;
  bool has_stale_output = false;
  const Names dimensions = input_dimensions(context);
  for (const Contradiction& stale : context.get<Inference>().contradictions()) {
    if (is_among(stale.declaration, model.graph->outputs)) {
      report_output(stale, dimensions, context);
      has_stale_output = true;
    } else {
      inner.push_back(&stale);
    }
  }
  if (!inner.empty()) report_inner(inner, context);
  if (!has_stale_output) check_claimed_batch(*model.graph, context);
}

}  // namespace

extern const Rule rule{
    .id = "stale-shape",
    .category = Category::validity,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A declared shape that contradicts the inferred one.",
            .why =
                "ONNX Runtime mostly just logs a warning; where one makes it refuse the model, `shape-mismatch` says "
                "so. But callers allocate buffers by declared shapes, and optimizers and "
                "converters build on them. They go stale when a graph is edited. When an output is declared with an "
                "input's symbol but does not follow it, the graph itself is usually wrong: a batch was flattened away "
                "or a loop unrolled.",
            .remedy = "Correct the declaration, or delete it if it is in `value_info`. If the declaration is what you "
                      "meant, mend the graph.",
            .fix = "Safe for `value_info` and subgraphs: declares as much as holds for every input, empty ones too. "
                   "Unsafe "
                   "for the model's outputs. There is none for an output that has lost or moved a dimension of the "
                   "inputs, since it would hide the fault."
                   " A runtime folds what is declared, so only sizes that it would infer itself are stated.",
            .quiet = "A declared name that no input has, such as `Addy_dim_1`, which may stand for any size; and a "
                     "dimension that `pinned-dimension` reports, if the declaration is right at the size that runs.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,16] x) => (float[N,10] y) {
  y = Relu(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::stale_shape
