#include <cmath>

#include "linter/analysis/learned.h"
#include "linter/analysis/printing.h"
#include "linter/model/wording.h"
#include "linter/origin/source_map.h"
#include "linter/structure/scopes.h"
#include "linter/targets/assessment.h"
#include "linter/text/json_writer.h"
#include "linter/text/plain_text.h"
#include "linter/weights/weights.h"
#include "reporters/viewer/viewer.h"
#include "reporters/views/census.h"
#include "reporters/views/cost_view.h"
#include "reporters/views/shown.h"

namespace onnxlint::viewer {
namespace {

using views::shown;

// TensorFlow's converters name a node after its scopes, as in `model/block1/conv/Conv2D`.
std::string scope_of(const Node& node) {
  std::string module = module_path(node);
  const std::string_view name = node.name.substr(0, node.name.find(';'));  // Fused nodes list their originals.
  if (!module.empty() || name.starts_with('/') || !contains(name, "/")) return module;
  return replaced(name.substr(0, name.rfind('/')), {{"/", "."}});
}

// The tensor in the file that a value stands for, if any.
const Tensor* stored_tensor(const Value& value) {
  if (value.sparse_initializer()) return value.sparse_initializer()->values;
  if (!is_constant_node(value.producer)) return value.initializer;
  const Attribute* held = value.producer->attribute("value");
  return held ? held->tensor() : nullptr;
}

// A tensor of a few numbers is printed with them, but not even a small bias belongs in the page.
std::string without_weights(const std::string& text, Holding holding) {
  return holding == Holding::weights ? text.substr(0, text.find(" {")) : text;
}

class GraphWriter {
 public:
  GraphWriter(Analyses& analyses, const Settings& settings)
      : analyses_(analyses),
        settings_(settings),
        model_(analyses.model()),
        inference_(inference_at_given_sizes(analyses)),
        cost_(analyses.get<Cost>()),
        node_costs_(cost_),
        weights_(settings.skip_weights ? nullptr : &analyses.get<Weights>()) {}

  std::string write() && {
    // The page finds each part at its id.
    std::vector<const Node*> nodes(model_.node_count);
    std::vector<const Value*> values(model_.value_count);
    for (const Graph* graph : model_.graphs) {
      for (const Node& node : graph->nodes) nodes[node.id] = &node;
      for (const Value* value : graph->values) values[value->id] = value;
    }
    json_.object(Layout::lines, [&] {
      write_overview();
      json_.key("graphs").objects(Layout::lines, model_.graphs, [&](const Graph* graph) { write_graph(*graph); });
      json_.key("nodes").objects(Layout::compact, nodes, [&](const Node* node) { write_node(*node); });
      json_.key("values").objects(Layout::compact, values, [&](const Value* value) { write_value(*value); });
      json_.key("targets").objects(Layout::lines, settings_.targets,
                                   [&](const auto& target) { write_target(*target); });
    });
    return std::move(json_).finish();
  }

 private:
  void write_real(std::string_view key, double number) {
    json_.key(key).literal(std::isfinite(number) ? fmt::to_string(number) : "null");
  }

  void write_ids(std::string_view key, std::span<const Value* const> values) {
    json_.key(key).array([&] {
      for (const Value* value : values) value ? json_.number(value->id) : json_.literal("null");
    });
  }

  void write_overview() {
    const views::Census census(model_);
    const CostSummary summary = summary_of(cost_);
    const auto opset_text = [](const OpsetImport& opset) {
      return fmt::format("{} {}", domain_name(opset.domain), opset.version);
    };
    json_.key("overview").object([&] {
      json_.optional("Producer", shown(trimmed(fmt::format("{} {}", model_.producer_name, model_.producer_version))));
      json_.optional("Opsets", shown(separated(model_.opsets, ", ", opset_text)));
      json_.key("Nodes").string(grouped(model_.node_count));
      json_.key("Parameters")
          .string(fmt::format("{} ({})", grouped(census.parameters), byte_size(census.tensor_bytes)));
      json_.key("FLOPs").string(shown(figure_text(summary.flops, Measure::flops)));
      json_.key("Peak activations").string(shown(figure_text(summary.peak_activation_bytes, Measure::bytes)));
    });
    const Amount& flops = cost_.bill().total.flops;
    write_real("flops", flops.estimate());
    if (!flops.is_number()) json_.key("assumed_size").number(ranking_size);
  }

  void write_graph(const Graph& graph) {
    const bool is_body = graph.role == GraphRole::function_body;
    json_.key("name").string(shown(graph.owner ? std::string(graph.attribute) : graph.path()));
    if (is_body) json_.key("is_function").boolean(true);
    if (graph.owner) json_.key("owner").number(graph.owner->id);
    const auto write_side = [&](std::string_view key, std::span<const ValueInfo> entries) {
      json_.key(key).array([&] {
        for (const ValueInfo& entry : entries) json_.number(entry.value->id);
      });
    };
    write_side("inputs", graph.inputs);
    write_side("outputs", graph.outputs);
  }

  void write_node(const Node& node) {
    model_.progress->reach(node);
    json_.key("op").string(shown(qualified_name(*node.op)));
    json_.optional("name", shown(node.name));
    if (node.graph != model_.graph) json_.key("graph").number(node.graph->id);
    json_.optional("module", shown(scope_of(node)));
    write_ids("inputs", node.inputs);
    write_ids("outputs", node.outputs);
    if (node.op->function) json_.key("calls").number(node.op->function->body->id);
    if (!node.attributes.empty()) {
      json_.key("attributes").strings(node.attributes, [&](const Attribute& attribute) {
        const std::string text = print_attribute(attribute, model_);
        return shown(attribute.tensor() ? without_weights(text, holding_of(node, model_)) : text);
      });
    }
    json_.optional("cost", shown(node_costs_.text(node)));
    if (const auto work = cost_.bill().by_node.find(&node); work != cost_.bill().by_node.end())
      write_real("flops", work->second.flops.estimate());
    write_source(node);
  }

  void write_source(const Site& site) {
    const auto source = analyses_.get<SourceMap>().find(site, settings_.workspace, settings_.source_roots);
    if (!source) return;
    json_.key("source").object([&] {
      json_.key("path").string(shown(source->path));
      json_.key("line").number(source->line);
      json_.optional("function", shown(source->function));
      json_.optional("code", shown(source->code));
      json_.key("in_workspace").boolean(source->in_workspace);
      if (source->has_changed) json_.key("changed").boolean(true);
    });
  }

  void write_value(const Value& value) {
    json_.key("name").string(shown(value.name));
    if (value.graph != model_.graph) json_.key("graph").number(value.graph->id);
    if (const Facts& facts = inference_.of(value); facts.has_type() || facts.rank()) {
      json_.key("type").string(shown(in_words(facts)));
    } else if (const Type* declared = value.declared_type()) {
      json_.key("type").string(shown(in_words(*declared)));
    }
    if (value.is_initializer()) json_.key("is_initializer").boolean(true);
    if (const Tensor* tensor = stored_tensor(value)) json_.key("tensor").object([&] { write_tensor(*tensor, value); });
    if (value.is_required_input()) write_source(value);
  }

  void write_tensor(const Tensor& tensor, const Value& value) {
    const Holding holding = value.producer ? holding_of(*value.producer, model_) : holding_of(value, model_);
    json_.key("text").string(shown(without_weights(print_tensor(tensor, model_), holding)));
    json_.key("size").string(byte_size(tensor.stored_size()));
    if (tensor.is_external) json_.optional("file", shown(tensor.external_data.find("location").value_or("")));
    const TensorStats* stats = weights_ ? weights_->of(tensor) : nullptr;
    if (!stats) return;
    json_.key("statistics").object([&] {
      json_.key("count").number(stats->count);
      json_.key("zeros").number(stats->zeros);
      json_.key("nans").number(stats->nans);
      json_.key("infinities").number(stats->infinities());
      if (stats->finite == 0) return;
      write_real("min", stats->min);
      write_real("max", stats->max);
      write_real("mean", stats->mean);
      write_real("deviation", stats->deviation);
    });
  }

  void write_target(const Target& target) {
    // The letters of `PLACES` in viewer/src/colourings.ts, in the order of `Status`.
    static constexpr std::string_view letters = "rcun";
    std::string places;
    for (const auto& status : targets::place_nodes(target, analyses_))
      places += status ? letters.at(static_cast<std::size_t>(*status)) : 'f';
    json_.key("title").string(printable(target.title()));
    json_.key("places").string(places);
  }

  Analyses& analyses_;
  const Settings& settings_;
  const Model& model_;
  const Inference& inference_;
  const Cost& cost_;
  views::NodeCosts node_costs_;
  const Weights* weights_;  // Null if they are not to be read.
  JsonWriter json_;
};

}  // namespace

std::string describe_graph(Analyses& analyses, const Settings& settings) {
  return GraphWriter(analyses, settings).write();
}

}  // namespace onnxlint::viewer
