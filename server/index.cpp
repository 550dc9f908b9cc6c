#include "server/index.h"

#include <fmt/format.h>

#include <unordered_map>

#include "linter/analysis/printing.h"
#include "linter/engine/range_premises.h"
#include "linter/load/text/outline.h"
#include "linter/model/wording.h"
#include "linter/origin/source_map.h"
#include "linter/run/fix_files.h"
#include "linter/text/encoding.h"
#include "linter/text/plain_text.h"
#include "reporters/range_views.h"
#include "reporters/views/cost_view.h"
#include "reporters/views/shown.h"
#include "reporters/views/views.h"

namespace onnxlint::server {
namespace {

using MentionKind = Index::Mention::Kind;
using SymbolKind = Index::Symbol::Kind;
using views::shown;

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

std::vector<std::string> facts_about(const Value& value, const Inference& inference, const Ranges& ranges,
                                     const views::NodeCosts& costs) {
  std::vector<std::string> facts;
  if (!value.is_defined()) return {"Nothing defines it"};
  if (const Type* declared = value.declared_type(); declared && in_words(*declared) != in_words(inference.of(value))) {
    facts.push_back(fmt::format("Declared as `{}`", *declared));
  }
  facts.push_back("Range: " + views::range_text(&value, ranges));
  if (value.initializer) facts.push_back("Stored in " + byte_size(value.initializer->stored_size()));
  if (const Node* node = value.producer) {
    const std::string cost = costs.text(*node);
    facts.push_back(fmt::format("Cost of {}: {}", *node, cost.empty() ? "no arithmetic" : cost));
    if (const std::string path = module_path(*node); !path.empty()) facts.push_back("Module " + quote(path));
  }
  for (std::string& fact : facts) fact = shown(fact);
  return facts;
}

// Functions follow the values.
std::vector<Index::Entry> entries_of(const Subject& subject, Analyses& analyses, bool with_facts) {
  const Inference& inference = inference_at_given_sizes(analyses);
  const Settings settings = subject.run.plan(subject.input.absolute_path).settings;
  const Ranges* const ranges = with_facts ? &ranges_under(settings, analyses) : nullptr;
  std::optional<views::NodeCosts> costs;
  if (with_facts) costs.emplace(analyses.get<Cost>());
  std::vector<Index::Entry> entries(subject.model.value_count);
  for (const Graph* graph : subject.model.graphs) {
    for (const Value* value : graph->values) {
      Index::Entry& entry = entries[value->id];
      if (const Facts& facts = inference.of(*value); facts.has_type()) entry.type = shown(in_words(facts));
      if (!with_facts) continue;
      entry.title = shown(print_value(value, inference));
      entry.facts = facts_about(*value, inference, *ranges, *costs);
    }
  }
  for (const Function& function : subject.model.functions) {
    entries.push_back({.title = shown("function " + qualified_name(function)),
                       .facts = {count_of(function.body->nodes.size(), "node")}});
  }
  return entries;
}

// What the two kinds of document share. Each says where the parts of the model stand in it.
class IndexWriter {
 protected:
  IndexWriter(const Model& model, std::string_view text, Index& index) : model_(model), lines_(text), index_(index) {}

  void mention(const Value* value, Span name, MentionKind kind) {
    if (value && name.end > name.begin) add_mention(value->id, name, kind);
  }

  void open_graph(const Graph& graph, Span whole, Span name) {
    const bool is_function = graph.role == GraphRole::function_body;
    if (is_function) add_mention(entry_of(*graph.function), name, MentionKind::declared);
    add_symbol(graph.name, std::string(graph.attribute), is_function ? SymbolKind::function : SymbolKind::graph, whole,
               name);
    ++depth_;
  }

  void open_node(const Node& node, Span whole, Span op) {
    model_.progress->reach(node);
    if (node.op->function) add_mention(entry_of(*node.op->function), op, MentionKind::used);
    mention(node.first_output(), op, MentionKind::op);
    add_symbol(node.label(), qualified_name(*node.op), SymbolKind::node, whole, op);
    ++depth_;
  }

  void close() { --depth_; }

  void declare(const Value* value, SymbolKind kind, Span whole, Span name) {
    if (!value) return;
    const bool is_first = kind == SymbolKind::input || (kind == SymbolKind::initializer && !value->input);
    mention(value, name, is_first ? MentionKind::declared : MentionKind::used);
    add_symbol(value->name, index_.entries[value->id].type, kind, whole, name);
  }

  const Model& model_;
  const Lines lines_;

 private:
  [[nodiscard]] std::uint32_t entry_of(const Function& function) const {
    return model_.value_count + static_cast<std::uint32_t>(&function - model_.functions.data());
  }

  void add_mention(std::uint32_t entry, Span name, MentionKind kind) {
    index_.mentions.push_back({lines_.range_of(name.begin, name.end), entry, kind});
  }

  void add_symbol(std::string_view name, const std::string& detail, SymbolKind kind, Span whole, Span own) {
    const bool is_blank = name.find_first_not_of(' ') == std::string_view::npos;  // The protocol forbids that.
    index_.symbols.push_back({is_blank ? "(unnamed)" : shown(name), shown(detail), kind,
                              lines_.range_of(whole.begin, whole.end), lines_.range_of(own.begin, own.end), depth_});
  }

  Index& index_;
  std::uint32_t depth_ = 0;
};

// The model was parsed from this text, so each list of the outline has the items of the model's.
class TextIndexWriter : IndexWriter {
 public:
  TextIndexWriter(const Model& model, std::string_view text, Index& index) : IndexWriter(model, text, index) {
    const TextPart outline = outline_onnx_syntax(text);
    add_graph(*model.graph, *outline.part(Role::graph));
    in_step(model.functions, outline, Role::functions,
            [&](const Function& function, const TextPart& part) { add_graph(*function.body, part); });
  }

 private:
  using Role = TextPart::Role;

  static Span span_of(const TextPart& part) { return {part.begin, part.end}; }
  static Span name_of(const TextPart& part) { return span_of(part.part(Role::name) ? *part.part(Role::name) : part); }

  static void in_step(const auto& items, const TextPart& holder, Role list, const auto& visit) {
    const std::vector<TextPart>& parts = holder.part(list)->parts;
    for (std::size_t index = 0; index < std::min(items.size(), parts.size()); ++index)
      visit(items[index], parts[index]);
  }

  void add_graph(const Graph& graph, const TextPart& whole) {
    open_graph(graph, span_of(whole), name_of(whole));
    in_step(graph.inputs, whole, Role::inputs, [&](const ValueInfo& input, const TextPart& part) {
      declare(input.value, SymbolKind::input, span_of(part), name_of(part));
    });
    in_step(graph.outputs, whole, Role::outputs, [&](const ValueInfo& output, const TextPart& part) {
      declare(output.value, SymbolKind::output, span_of(part), name_of(part));
    });
    add_declarations(graph, *whole.part(Role::declarations));
    in_step(graph.nodes, whole, Role::nodes, [&](const Node& node, const TextPart& part) { add_node(node, part); });
    close();
  }

  void add_declarations(const Graph& graph, const TextPart& list) {
    std::unordered_map<std::string_view, const Value*> by_name;
    for (const Value* value : graph.values) by_name.emplace(value->name, value);
    for (const TextPart& part : list.parts) {
      const TextPart* const name = part.part(Role::name);
      if (!name || !by_name.contains(name->meaning)) continue;
      if (part.part(Role::data)) {
        declare(by_name[name->meaning], SymbolKind::initializer, span_of(part), span_of(*name));
      } else {
        mention(by_name[name->meaning], span_of(*name), MentionKind::used);
      }
    }
  }

  void add_node(const Node& node, const TextPart& whole) {
    open_node(node, span_of(whole), span_of(*whole.part(Role::op)));
    in_step(node.outputs, whole, Role::outputs,
            [&](const Value* value, const TextPart& part) { mention(value, span_of(part), MentionKind::computed); });
    in_step(node.inputs, whole, Role::inputs,
            [&](const Value* value, const TextPart& part) { mention(value, span_of(part), MentionKind::used); });
    in_step(node.attributes, whole, Role::attributes, [&](const Attribute& attribute, const TextPart& part) {
      for (std::size_t index = 0; index < std::min(attribute.graphs().size(), part.parts.size()); ++index) {
        add_graph(*attribute.graphs()[index], part.parts[index]);
      }
    });
    close();
  }
};

// A dump's anchors give each part's line, and its names are looked for there.
class DumpIndexWriter : IndexWriter {
 public:
  DumpIndexWriter(const Model& model, const views::Listing& listing, Index& index)
      : IndexWriter(model, listing.text, index), text_(listing.text) {
    for (const views::Anchor& anchor : listing.anchors) line_at_.emplace(anchor.place.offset, anchor.line);
    for (const Graph* graph : model.graphs) {
      if (!graph->owner) add_graph(*graph);
    }
  }

 private:
  [[nodiscard]] Span line_of(Place place) const {
    const std::size_t number = line_at_.at(place.offset);
    const std::size_t start = lines_.line_start(number);
    return {start + lines_.line(number).find_first_not_of(' '), start + lines_.line(number).size()};
  }

  // Moves `rest` past it. Empty if a secret in it was masked differently.
  Span take(Span& rest, const std::string& word) const {
    const std::string_view line = text_.substr(0, rest.end);
    const std::string wanted = shown(word);
    for (std::size_t at = line.find(wanted, rest.begin); at != std::string_view::npos; at = line.find(wanted, at + 1)) {
      const std::size_t end = at + wanted.size();
      if (!contains(" (\n", text_.substr(at - 1, 1)) || !contains(" ,()<\n", text_.substr(end, 1))) continue;
      return {at, rest.begin = end};
    }
    return {rest.begin, rest.begin};
  }

  void add_declaration(const Value* value, SymbolKind kind, Place place) {
    if (!value) return;
    const Span whole = line_of(place);
    Span rest{text_.find(' ', whole.begin), whole.end};
    declare(value, kind, whole, take(rest, identifier(value->name)));
  }

  // A graph or a node ends before the next line that is indented no further, or with its closing brace.
  [[nodiscard]] Span block_of(Place place) const {
    Span block = line_of(place);
    std::size_t number = line_at_.at(place.offset);
    const std::size_t indent = lines_.line(number).find_first_not_of(' ');
    while (!lines_.line(++number).empty()) {
      const std::string_view line = lines_.line(number);
      if (line.find_first_not_of(' ') <= indent && line.substr(std::min(indent, line.size())) != "}") break;
      block.end = lines_.line_start(number) + line.size();
    }
    return block;
  }

  void add_graph(const Graph& graph) {
    const Place place = graph.role == GraphRole::function_body ? graph.function->place : graph.place;
    open_graph(graph, block_of(place), line_of(place));
    for (const ValueInfo& input : graph.inputs) add_declaration(input.value, SymbolKind::input, input.place);
    for (const Value* value : graph.values) {
      if (value->initializer) add_declaration(value, SymbolKind::initializer, value->initializer->place);
      if (value->sparse_initializer())
        add_declaration(value, SymbolKind::initializer, value->sparse_initializer()->place);
    }
    for (const Node& node : graph.nodes) add_node(node);
    for (const ValueInfo& output : graph.outputs) add_declaration(output.value, SymbolKind::output, output.place);
    close();
  }

  void add_node(const Node& node) {
    const auto name = [](const Value* value) { return identifier(value ? value->name : ""); };
    Span rest = line_of(node.place);
    for (const Value* output : node.outputs) mention(output, take(rest, name(output)), MentionKind::computed);
    open_node(node, block_of(node.place), take(rest, qualified_name(*node.op)));
    const std::string inputs = shown('(' + separated(node.inputs, ", ", name) + ')');
    rest.begin = std::min(text_.substr(0, rest.end).find(inputs, rest.begin), rest.end);
    for (const Value* input : node.inputs) mention(input, take(rest, name(input)), MentionKind::used);
    node.for_each_subgraph([&](const Graph& subgraph) { add_graph(subgraph); });
    close();
  }

  std::string_view text_;
  std::unordered_map<std::uint32_t, std::size_t> line_at_;
};

Index make_index(const Subject& subject, const IndexRequest& request) {
  Analyses analyses(subject.model);
  Index index{.entries = entries_of(subject, analyses, request.with_facts)};
  if (request.is_dump) {
    views::Listing listing = views::list_model(subject.model);
    const DumpIndexWriter writer(subject.model, listing, index);
    index.dump = std::move(listing.text);
  } else if (const std::optional<std::string> text = onnx_syntax_of(subject)) {
    const TextIndexWriter writer(subject.model, decode_text(*text), index);
  }
  return index;
}

}  // namespace

const ModelJob<IndexRequest, Index> index_job("index", make_index);

}  // namespace onnxlint::server
