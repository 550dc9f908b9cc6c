#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "linter/analysis/printing.h"
#include "linter/model/wording.h"
#include "linter/text/json_writer.h"
#include "linter/text/plain_text.h"
#include "reporters/range_views.h"
#include "reporters/views/cost_view.h"
#include "reporters/views/shown.h"
#include "reporters/views/views.h"

namespace onnxlint::views {
namespace {

class TextDump {
 public:
  TextDump(const Model& model, DumpStyle style)
      : model_(model),
        ranges_(style.ranges),
        analyses_(model),
        inference_(inference_at_given_sizes(analyses_)),
        defining_lines_(model.value_count) {
    if (style.with_cost) costs_.emplace(analyses_.get<Cost>());
  }

  Listing print() && {
    line("model ir_version {}", model_.ir_version.value_or(0));
    print_opsets(model_.opsets);
    for (const Graph* graph : model_.graphs) {
      if (graph->owner) continue;
      line("");
      print_graph(*graph, graph->function ? "function " + qualified_name(*graph->function)
                                          : fmt::format("graph {} {}", graph->path(), identifier(graph->name)));
    }
    anchor_value_infos();
    return std::move(listing_);
  }

 private:
  // A line starts with a word of ours or a quoted name, so that none can pose as a command to a CI runner.
  template <class... Args>
  void line(fmt::format_string<Args...> text, Args&&... args) {
    listing_.text.append(2 * depth_, ' ').append(shown(fmt::format(text, std::forward<Args>(args)...))).append("\n");
    ++line_count_;
  }

  /// Ties the last line to a part of the file.
  void anchor(Place place) { listing_.anchors.push_back({.line = line_count_ - 1, .place = place}); }

  void define(const Value* value) {
    if (value) defining_lines_[value->id] = line_count_ - 1;
    if (value && ranges_) listing_.text.insert(listing_.text.size() - 1, "  # " + range_text(value, *ranges_));
  }

  // A `value_info` entry has no line of its own, so it shares that of the value that it describes.
  void anchor_value_infos() {
    for (const Graph* graph : model_.graphs) {
      for (const ValueInfo& entry : graph->value_infos) {
        const std::size_t defined_at = entry.value ? defining_lines_[entry.value->id] : 0;
        if (defined_at > 0) listing_.anchors.push_back({.line = defined_at, .place = entry.place});
      }
    }
  }

  void print_opsets(std::span<const OpsetImport> opsets) {
    for (const OpsetImport& opset : opsets) {
      line("opset {} {}", domain_name(opset.domain), opset.version);
      anchor(opset.place);
    }
  }

  void print_graph(const Graph& graph, const std::string& title) {
    line("{} {{", title);
    anchor(graph.role == GraphRole::function_body ? graph.function->place : graph.place);
    ++depth_;
    if (graph.role == GraphRole::function_body) {
      print_opsets(graph.function->opsets);
      for (const std::string_view name : graph.function->attribute_names) line("attribute {}", identifier(name));
      for (const Attribute& given : graph.function->attribute_defaults)
        line("attribute {}", print_attribute(given, model_));
    }
    for (const ValueInfo& input : graph.inputs) {
      line("input {}", graph.role == GraphRole::main ? print_declaration(input) : print_value(input.value, inference_));
      anchor(input.place);
      define(input.value);
    }
    const std::size_t first_initializer = line_count_;
    for (const Tensor& tensor : graph.initializers) {
      line("initializer {} = {}", identifier(tensor.name), print_tensor(tensor, model_));
      anchor(tensor.place);
    }
    for (const Value* value : graph.values) {
      if (value->initializer) {
        const auto index = static_cast<std::size_t>(value->initializer - graph.initializers.data());
        defining_lines_[value->id] = first_initializer + index;
      }
      if (!value->sparse_initializer()) continue;
      line("sparse initializer {}", print_value(value, inference_));
      anchor(value->sparse_initializer()->place);
      define(value);
    }
    for (const Node& node : graph.nodes) print_node_line(node);
    for (const ValueInfo& output : graph.outputs) print_output(output);
    --depth_;
    line("}}");
  }

  void print_node_line(const Node& node) {
    const std::string cost = costs_ ? costs_->text(node) : "";
    const std::string comment = fmt::format("{}{}{}", node.name, node.name.empty() || cost.empty() ? "" : ": ", cost);
    line("{}{}{}", print_node(node, model_, inference_, false), comment.empty() ? "" : "  # ", comment);
    anchor(node.place);
    for (const Value* output : node.outputs) define(output);
    ++depth_;
    node.for_each_subgraph([&](const Graph& subgraph) {
      print_graph(subgraph, fmt::format("graph {} {}", identifier(subgraph.attribute), identifier(subgraph.name)));
    });
    --depth_;
  }

  void print_output(const ValueInfo& output) {
    const std::string inferred = print_value(output.value, inference_);
    const bool differs = output.type && print_declaration(output) != inferred;
    line("output {}{}", inferred, differs ? fmt::format("  # declared {}", *output.type) : "");
    anchor(output.place);
  }

  const Model& model_;
  const Ranges* ranges_;
  Analyses analyses_;
  const Inference& inference_;
  std::optional<NodeCosts> costs_;
  Listing listing_;
  std::vector<std::size_t> defining_lines_;  ///< By value id; 0 for a value that nothing defines.
  std::size_t line_count_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

Listing list_model(const Model& model, DumpStyle style) { return TextDump(model, style).print(); }

std::string dump_text(const Model& model, DumpStyle style) { return list_model(model, style).text; }

std::string dump_listing(const Model& model, DumpStyle style) {
  Listing listing = list_model(model, style);
  if (model.is_text) listing.anchors.clear();
  std::ranges::stable_sort(listing.anchors, {}, &Anchor::line);

  return json_document([&](JsonWriter& json) {
    std::size_t index = 0;
    json.key("lines").objects(Layout::lines, lines_of(listing.text), [&](std::string_view text) {
      json.key("text").string(text);
      const auto anchors = std::ranges::equal_range(listing.anchors, index++, {}, &Anchor::line);
      if (anchors.empty()) return;
      json.key("bytes").array([&] {
        for (const Anchor& anchor : anchors)
          json.literal(fmt::format("[{}, {}]", anchor.place.offset, anchor.place.length));
      });
    });
  });
}

}  // namespace onnxlint::views
