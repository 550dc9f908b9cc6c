#include <optional>

#include "linter/edit/declaration_edits.h"
#include "linter/engine/context.h"
#include "linter/shapes/inference.h"
#include "linter/structure/scopes.h"
#include "rules/listing.h"
#include "rules/validity/loaded_shapes.h"
#include "rules/validity/newer_model.h"

namespace onnxlint::rules::incomplete_interface {
namespace {

enum class List : std::uint8_t { inputs, outputs, value_infos };

struct Entry {
  const Graph& graph;
  const ValueInfo& info;
  List list;

  [[nodiscard]] Site site() const { return {graph, info}; }
};

std::string in_words(const Entry& entry) {
  const std::string where = entry.graph.role == GraphRole::main ? "" : fmt::format(" of {}", entry.graph);
  if (entry.list == List::value_infos) return fmt::format("the `value_info` for {}{}", entry.info, where);
  return fmt::format("{} {}{}", entry.list == List::inputs ? "input" : "output", entry.info, where);
}

// What keeps the type from being one that a runtime can represent.
std::optional<std::string> gap_in(const Type& whole, bool may_be_new) {
  for (const Type* type = &whole; type; type = type->item) {
    if (type->is_tensor() || type->kind == TypeKind::map) {
      const std::string_view part = type->is_tensor() ? "element" : "key";
      if (type->element == ElementType::undefined) return fmt::format("has no {} type", part);
      if (!is_known(type->element) && !may_be_new) {
        return fmt::format("has {} type {}, which does not exist", part, static_cast<int>(type->element));
      }
    }
    const bool is_container =
        type->kind == TypeKind::sequence || type->kind == TypeKind::map || type->kind == TypeKind::optional;
    if (is_container && (!type->item || (type->item->kind == TypeKind::unknown && !may_be_new))) {
      return "is a container that does not say what it holds";
    }
  }
  return std::nullopt;
}

// ONNX Runtime takes a constant's type from the constant, and that of any other value from one of its entries.
bool is_binding(const Entry& entry) {
  if (entry.list == List::inputs) return true;
  const Value& value = *entry.info.value;
  return value.declared == &entry.info && value.producer && !is_constant_node(value.producer) &&
         entry.graph.role != GraphRole::function_body;
}

void report_unnamed(const Entry& entry, std::size_t position, Context& context) {
  const bool is_input = entry.list == List::inputs;
  // Inlining a function gives names to the inputs of its subgraphs.
  const bool is_refused = is_input ? entry.graph.owner && !entry.graph.function : !entry.info.value->is_defined();
  context.report(entry.site(), "{} {} of {} has no name", is_input ? "input" : "output", position, entry.graph)
      .help("name it after the value that it stands for")
      .lower_to(is_refused ? Severity::error : Severity::warning);
}

void offer_inferred_type(Report& report, const Entry& entry, Context& context) {
  if (entry.list != List::outputs) return;
  const Facts& facts = context.get<Inference>().of(*entry.info.value);
  if (!can_declare_output(*entry.info.value, facts, context)) return;
  report.unsafe_fix(fmt::format("declare {} as {}; callers that read the declaration see that", entry, facts),
                    [&](Edits& edits) { declare(edits, entry.info, facts); });
}

void check_type(const Entry& entry, bool may_be_new, Context& context) {
  const Type* type = entry.info.type;
  const bool must_be_complete = entry.graph.role == GraphRole::main && entry.list != List::value_infos;
  if (!type || type->kind == TypeKind::unknown) {
    if (!must_be_complete || (type && may_be_new)) return;
    const bool is_refused = entry.list == List::inputs && entry.info.value->is_required_input();
    Report report = context.report(entry.site(), "{} has no type", entry);
    offer_inferred_type(report, entry, context);
    report.help("declare it with `onnx.helper.make_tensor_value_info(name, element_type, shape)`")
        .lower_to(is_refused ? Severity::error : Severity::warning);
  } else if (const std::optional<std::string> gap = gap_in(*type, may_be_new)) {
    context.report(entry.site(), "{} {}", entry, *gap)
        .help("state the whole type, with an `elem_type` such as `onnx.TensorProto.FLOAT`{}",
              must_be_complete ? "" : ", or leave the type out altogether")
        .lower_to(is_binding(entry) ? Severity::error : Severity::warning);
  } else if (must_be_complete && type->is_tensor() && !type->shape) {
    Report report = context.report(entry.site(), "{} has no shape, not even a rank", entry);
    offer_inferred_type(report, entry, context);
    report.help("declare its dimensions, with a name such as `batch` for each that varies").lower_to(Severity::warning);
  }
}

bool has_negative_size(const Type* type) {
  while (type && !type->shape) type = type->item;
  return type && std::ranges::any_of(*type->shape, [](const Dim& dim) { return dim.size.value_or(0) < 0; });
}

// A converter that writes -1 does so everywhere, so the model gets one finding.
void report_negative_sizes(const std::vector<Entry>& entries, Context& context) {
  const Entry& first = entries.front();
  Report report = context.report(first.site(), "{} is declared as {}, with a negative size", first, *first.info.type);
  note_others(report, entries, [](const Entry& entry) { return quote(entry.info.name); });
  report.note("ONNX Runtime reads that as any size, but ONNX's shape inference computes with the number")
      .help("give a dimension that varies a name (`dim_param`) instead of a `dim_value`")
      .lower_to(Severity::warning);
}

void check(const Model& model, Context& context) {
  const bool may_be_new = is_newer_than_build(model);
  std::vector<Entry> negative;
  for (const Graph* graph : model.graphs) {
    const auto check_list = [&](std::span<const ValueInfo> infos, List list) {
      for (const ValueInfo& info : infos) {
        const Entry entry{*graph, info, list};
        if (!info.value) continue;
        if (info.name.empty()) {
          if (list != List::value_infos) report_unnamed(entry, &info - infos.data(), context);
          continue;
        }
        check_type(entry, may_be_new, context);
        if (has_negative_size(info.type)) negative.push_back(entry);
      }
    };
    // A function's inputs and outputs are mere names, which `invalid-function` checks.
    if (graph->role != GraphRole::function_body) {
      check_list(graph->inputs, List::inputs);
      check_list(graph->outputs, List::outputs);
    }
    check_list(graph->value_infos, List::value_infos);
  }
  if (!negative.empty()) report_negative_sizes(negative, context);
}

}  // namespace

extern const Rule rule{
    .id = "incomplete-interface",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "An input or output without a name, type or shape, or with a negative size.",
            .why = "Callers and tools learn from these entries how to use the model. ONNX Runtime refuses an "
                   "input without a type, and a missing or unknown element type wherever it is declared, in "
                   "subgraphs and `value_info` too. A missing shape, an output without a type, and -1 for a size"
                   " are warnings: ONNX Runtime runs the model, but `onnx.checker` and other tools do not accept"
                   " it.",
            .remedy = "Declare each input and output with `onnx.helper.make_tensor_value_info`, with a name for "
                      "each dimension that varies.",
            .fix = "Unsafe: gives an output that has no type or no shape the inferred one.",
            .quiet = "A subgraph's input or output with no type at all, or with no shape. A dimension with neither"
                     " a size nor a name.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[] x) => (float[N,3] y) {
  y = Relu(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::incomplete_interface
