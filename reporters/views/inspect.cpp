#include <algorithm>

#include "linter/analysis/printing.h"
#include "linter/axes/verdict.h"
#include "linter/model/wording.h"
#include "linter/text/mapped.h"
#include "linter/text/plain_text.h"
#include "reporters/views/census.h"
#include "reporters/views/cost_view.h"
#include "reporters/views/dimensions.h"
#include "reporters/views/shown.h"
#include "reporters/views/table.h"
#include "reporters/views/value_json.h"
#include "reporters/views/views.h"

namespace onnxlint::views {
namespace {

std::vector<Row> overview(const Model& model, const Census& census) {
  const std::string opsets = separated(model.opsets, ", ", [](const OpsetImport& opset) {
    return fmt::format("{} {}", domain_name(opset.domain), opset.version);
  });
  std::string nodes = grouped(model.node_count);
  const auto subgraphs = std::ranges::count(model.graphs, GraphRole::subgraph, &Graph::role);
  if (subgraphs > 0) nodes += ", with " + count_of(subgraphs, "subgraph");
  if (!model.functions.empty()) nodes += ", with " + count_of(model.functions.size(), "function");
  std::string parameters = fmt::format("{} in {} ({})", grouped(census.parameters),
                                       count_of(census.tensor_count, "tensor"), byte_size(census.tensor_bytes));
  if (census.external_bytes > 0)
    parameters += fmt::format(", {} of it in external files", byte_size(census.external_bytes));
  return {
      {"producer",
       model.producer_name.empty() ? "not stated" : fmt::format("{} {}", model.producer_name, model.producer_version)},
      {"IR version", model.ir_version ? std::to_string(*model.ir_version) : "not stated"},
      {"opsets", opsets.empty() ? "none" : opsets},
      {"nodes", nodes},
      {"parameters", parameters},
  };
}

// Old exporters list every weight as an input; what a caller must supply is the interface.
bool is_interface(const ValueInfo& entry, bool is_input) { return !is_input || entry.value->is_required_input(); }

std::vector<Row> interface_rows(std::span<const ValueInfo> entries, bool is_input, const Inference& inference) {
  std::vector<Row> rows;
  for (const ValueInfo& entry : entries) {
    if (!is_interface(entry, is_input)) continue;
    const std::string declared = entry.type ? in_words(*entry.type) : "no type";
    const Facts& facts = inference.of(*entry.value);
    const bool says_more = !is_input && facts.rank() && std::ranges::any_of(*facts.shape, &Expr::is_explicit) &&
                           in_words(facts) != declared;
    rows.push_back({identifier(entry.name), declared, says_more ? "inferred: " + in_words(facts) : ""});
  }
  return rows;
}

void write_interface(JsonWriter& json, std::span<const ValueInfo> entries, bool is_input, const Inference& inference) {
  json.key(is_input ? "inputs" : "outputs").array(Layout::lines, [&] {
    for (const ValueInfo& entry : entries) {
      if (!is_interface(entry, is_input)) continue;
      json.object([&] {
        write_value_members(json, *entry.value, inference);
        if (entry.type) json.key("declared").string(shown(in_words(*entry.type)));
      });
    }
  });
}

Row batching_row(Analyses& analyses) {
  const axes::Verdict& verdict = axes::batching_of(analyses);
  return {std::string(verdict.word()), verdict.reason};
}

void write_census(JsonWriter& json, const Census& census) {
  json.key("operators").object(Layout::lines, [&] {
    for (const auto& [name, count] : census.operators) json.key(shown(name)).number(count);
  });
  json.key("parameters").number(census.parameters);
  json.key("tensors").number(census.tensor_count);
  json.key("tensor_bytes").number(census.tensor_bytes);
  json.key("external_bytes").number(census.external_bytes);
  json.key("largest_tensors").objects(Layout::lines, census.largest, [&](const auto& named) {
    const auto& [name, tensor] = named;
    json.key("name").string(shown(name));
    json.key("type").string(in_words(tensor->type));
    json.key("shape").literal(fmt::format("[{}]", separated(tensor->dims, ", ")));
    json.key("bytes").number(tensor->stored_size());
  });
}

}  // namespace

std::string inspect_text(const Model& model) {
  Analyses analyses(model);
  const Census census(model);
  const auto operators =
      mapped(census.operators, [](const auto& op) { return Row{fmt::format("{:>7}", grouped(op.count)), op.name}; });
  const auto tensors = mapped(census.largest, [](const auto& named) {
    const auto& [name, tensor] = named;
    return Row{fmt::format("{:>10}", byte_size(tensor->stored_size())), type_text(*tensor), std::string(name)};
  });
  return section("Model", overview(model, census)).substr(1) +
         section("Inputs", interface_rows(model.graph->inputs, true, inference_at_given_sizes(analyses))) +
         section("Outputs", interface_rows(model.graph->outputs, false, inference_at_given_sizes(analyses))) +
         section("Dimensions", dimension_rows(analyses)) + section("Batching", {batching_row(analyses)}) +
         cost_sections(analyses.get<Cost>()) + section("Operators", operators) + section("Largest tensors", tensors);
}

std::string inspect_json(const Model& model) {
  Analyses analyses(model);
  return json_document([&](JsonWriter& json) {
    json.key("producer").object([&] {
      json.key("name").string(shown(model.producer_name));
      json.key("version").string(shown(model.producer_version));
    });
    json.key("ir_version").literal(model.ir_version ? std::to_string(*model.ir_version) : "null");
    json.key("opsets").objects(Layout::compact, model.opsets, [&](const OpsetImport& opset) {
      json.key("domain").string(shown(domain_name(opset.domain)));
      json.key("version").number(opset.version);
    });
    write_interface(json, model.graph->inputs, true, inference_at_given_sizes(analyses));
    write_interface(json, model.graph->outputs, false, inference_at_given_sizes(analyses));
    write_dimensions(json, analyses);
    json.key("batching").string(axes::batching_of(analyses).word());
    json.key("nodes").number(model.node_count);
    json.key("functions").number(model.functions.size());
    write_census(json, Census(model));
    write_cost(json.key("cost"), analyses.get<Cost>());
  });
}

}  // namespace onnxlint::views
