#include "linter/load/read_model.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "linter/load/link.h"
#include "linter/load/read_attribute.h"
#include "linter/load/read_data.h"
#include "linter/load/wire_schema.h"
#include "linter/model/name_map.h"

namespace onnxlint {
namespace {

constexpr std::string_view default_domain_alias = "ai.onnx";

std::string_view normal_domain(std::string_view domain) { return domain == default_domain_alias ? "" : domain; }

std::size_t count_fields(WireMessage message, std::uint32_t tag) {
  std::size_t count = 0;
  while (message.next()) count += static_cast<std::size_t>(message.tag() == tag);
  return count;
}

class ModelReader {
 public:
  explicit ModelReader(Model& model) : model_(model), arena_(model.arena) {}

  void read() {
    read_header(WireMessage(*model_.bytes));
    if (graph_parts_.empty()) return;

    scope_ = {.opsets = model_.opsets};
    model_.graph = read_graph(graph_parts_, {.role = GraphRole::main});
    for (const WireMessage& info : training_infos_) read_training_info(info);

    const std::span<Function> functions = arena_.array<Function>(function_messages_.size());
    for (std::size_t i = 0; i < functions.size(); ++i) read_function(function_messages_[i], functions[i]);
    model_.functions = functions;

    bind_functions();
    link(model_, drafts_);
  }

 private:
  // The main graph and each function import their own opsets.
  struct OperatorScope {
    std::span<const OpsetImport> opsets;
    NameMap<const Operator*> by_type;  // Those without a domain or an overload.
    NameMap<const Operator*> by_key;
  };

  // Kept between nodes, so that reading one allocates nothing.
  struct NodeBuffers {
    std::vector<std::string_view> outputs;
    std::vector<Attribute> attributes;
    std::vector<MetadataEntry> metadata;
    std::string_view doc;
    std::string type;
    std::string domain;
    std::string overload;
  };

  std::string_view text(const WireMessage& field) { return arena_.text(field.text()); }

  // Most inputs were written just before, and so their names need no second copy.
  std::string_view input_name(const WireMessage& field, const GraphDraft& draft) {
    constexpr std::size_t names_back = 12;
    const std::string_view name = field.text();
    for (const std::string_view earlier : draft.names | std::views::reverse | std::views::take(names_back)) {
      if (earlier == name) return earlier;
    }
    return arena_.text(name);
  }

  void read_header(WireMessage message) {
    std::vector<OpsetImport> opsets;
    std::vector<MetadataEntry> metadata;
    while (message.next()) {
      const std::uint32_t tag = message.tag();
      if (tag == varint_tag(1)) model_.ir_version = message.integer();
      if (tag == bytes_tag(2)) model_.producer_name = text(message);
      if (tag == bytes_tag(3)) model_.producer_version = text(message);
      if (tag == bytes_tag(4)) model_.domain = text(message);
      if (tag == varint_tag(5)) model_.model_version = message.integer();
      if (tag == bytes_tag(6)) model_.doc = text(message);
      if (tag == bytes_tag(7)) graph_parts_.push_back(message.message());
      if (tag == bytes_tag(8)) opsets.push_back(read_opset(message.message()));
      if (tag == bytes_tag(14)) metadata.push_back(read_entry(message.message(), arena_));
      if (tag == bytes_tag(20)) training_infos_.push_back(message.message());
      if (tag == bytes_tag(25)) function_messages_.push_back(message.message());
      if (tag == bytes_tag(26)) check_field(message, Content::model);
    }
    model_.opsets = arena_.copy(opsets);
    model_.metadata = {arena_.copy(metadata)};
  }

  OpsetImport read_opset(WireMessage message) {
    OpsetImport opset{.place = message.place()};
    while (message.next()) {
      if (message.tag() == bytes_tag(1)) opset.domain = text(message);
      if (message.tag() == varint_tag(2)) opset.version = message.integer();
    }
    opset.spells_default_domain = opset.domain == default_domain_alias;
    opset.domain = normal_domain(opset.domain);
    return opset;
  }

  GraphDraft& begin_graph(std::span<const WireMessage> parts, std::uint32_t node_tag, const Graph& initial) {
    GraphDraft& draft = drafts_.emplace_back();
    draft.graph = &arena_.make(initial);
    draft.graph->id = static_cast<std::uint32_t>(model_.graphs.size());
    draft.graph->place = parts.front().place();
    model_.graphs.push_back(draft.graph);

    std::size_t node_count = 0;
    for (const WireMessage& part : parts) node_count += count_fields(part, node_tag);
    draft.graph->nodes = draft.nodes = arena_.array<Node>(node_count);
    draft.slots.reserve(node_count);
    draft.names.reserve(3 * node_count);
    return draft;
  }

  // Protobuf merges a message field that occurs several times, so a graph can come in parts.
  const Graph* read_graph(std::span<const WireMessage> parts, const Graph& initial) {
    GraphDraft& draft = begin_graph(parts, bytes_tag(1), initial);
    Graph& graph = *draft.graph;
    NodeBuffers buffers;
    std::vector<Tensor> initializers;
    std::vector<SparseTensor> sparse_initializers;
    std::vector<MetadataEntry> metadata;
    for (WireMessage message : parts) {
      while (message.next()) {
        const std::uint32_t tag = message.tag();
        if (tag == bytes_tag(1)) read_node(message.message(), draft, buffers);
        if (tag == bytes_tag(2)) graph.name = text(message);
        if (tag == bytes_tag(5)) initializers.push_back(read_tensor(message.message(), arena_));
        if (tag == bytes_tag(10)) graph.doc = text(message);
        if (tag == bytes_tag(11)) draft.inputs.push_back(read_value_info(message.message(), arena_));
        if (tag == bytes_tag(12)) draft.outputs.push_back(read_value_info(message.message(), arena_));
        if (tag == bytes_tag(13)) draft.value_infos.push_back(read_value_info(message.message(), arena_));
        if (tag == bytes_tag(15)) sparse_initializers.push_back(read_sparse_tensor(message.message(), arena_));
        if (tag == bytes_tag(16)) metadata.push_back(read_entry(message.message(), arena_));
        if (tag == bytes_tag(14)) check_field(message, Content::graph);
      }
    }
    graph.initializers = arena_.copy(initializers);
    graph.sparse_initializers = arena_.copy(sparse_initializers);
    graph.metadata = {arena_.copy(metadata)};
    return &graph;
  }

  void read_node(WireMessage message, GraphDraft& draft, NodeBuffers& buffers) {
    if (draft.slots.size() == draft.nodes.size()) throw IoError("The file changed while it was being read");
    Node& node = draft.nodes[draft.slots.size()];
    node.graph = draft.graph;
    node.place = message.place();
    node.id = model_.node_count++;
    const SubgraphReader read_subgraph = [this, &node](WireMessage part, std::string_view attribute) {
      return read_graph(
          {&part, 1},
          {.role = GraphRole::subgraph, .owner = &node, .attribute = attribute, .function = node.graph->function});
    };

    const std::size_t first_name = draft.names.size();
    while (message.next()) {
      const std::uint32_t tag = message.tag();
      if (tag == bytes_tag(1)) draft.names.push_back(input_name(message, draft));
      if (tag == bytes_tag(2)) buffers.outputs.push_back(text(message));
      if (tag == bytes_tag(3)) node.name = text(message);
      if (tag == bytes_tag(4)) buffers.type = message.text();
      if (tag == bytes_tag(5)) buffers.attributes.push_back(read_attribute(message.message(), arena_, read_subgraph));
      if (tag == bytes_tag(6)) buffers.doc = text(message);
      if (tag == bytes_tag(7)) buffers.domain = message.text();
      if (tag == bytes_tag(8)) buffers.overload = message.text();
      if (tag == bytes_tag(9)) buffers.metadata.push_back(read_entry(message.message(), arena_));
      if (tag == bytes_tag(10)) check_field(message, Content::node);
    }
    finish_node(node, draft.names.size() - first_name, draft, buffers);
  }

  void finish_node(Node& node, std::size_t input_count, GraphDraft& draft, NodeBuffers& buffers) {
    const std::span<const Value*> slots = arena_.array<const Value*>(input_count + buffers.outputs.size());
    draft.slots.push_back(slots.data());
    draft.output_count += buffers.outputs.size();
    draft.names.insert(draft.names.end(), buffers.outputs.begin(), buffers.outputs.end());
    node.inputs = slots.first(input_count);
    node.outputs = slots.subspan(input_count);
    node.attributes = arena_.copy(buffers.attributes);
    node.has_subgraphs =
        std::ranges::any_of(node.attributes, [](const Attribute& each) { return !each.graphs().empty(); });
    if (!buffers.doc.empty() || !buffers.metadata.empty())
      node.extras = &arena_.make<Node::Extras>({{}, std::exchange(buffers.doc, {}), {arena_.copy(buffers.metadata)}});
    node.op = intern_operator(buffers.domain, buffers.type, buffers.overload);
    buffers.outputs.clear();
    buffers.attributes.clear();
    buffers.metadata.clear();
    for (std::string* part : {&buffers.type, &buffers.domain, &buffers.overload}) part->clear();
  }

  const Operator* intern_operator(std::string_view domain, std::string_view type, std::string_view overload) {
    // The lengths keep the three parts apart, whatever bytes they hold.
    const bool is_plain = domain.empty() && overload.empty();
    if (!is_plain) {
      const auto lengths =
          std::bit_cast<std::array<char, 2 * sizeof(std::size_t)>>(std::array{domain.size(), type.size()});
      key_.assign(lengths.data(), lengths.size()).append(domain).append(type).append(overload);
    }
    NameMap<const Operator*>& known = is_plain ? scope_.by_type : scope_.by_key;
    const std::string_view key = is_plain ? type : key_;
    if (const Operator* found = known.get(key)) return found;

    Operator& op = arena_.make<Operator>({
        .domain = arena_.text(normal_domain(domain)),
        .type = arena_.text(type),
        .overload = arena_.text(overload),
        .opset = imported_version(scope_.opsets, normal_domain(domain)),
        .id = static_cast<std::uint32_t>(operators_.size()),
        .spells_default_domain = domain == default_domain_alias,
    });
    operators_.push_back(&op);
    return known[arena_.text(key)] = &op;
  }

  void read_training_info(WireMessage message) {
    model_.training_infos.push_back(message.place());
    while (message.next()) {
      if (message.tag() != bytes_tag(1) && message.tag() != bytes_tag(2)) {
        check_field(message, Content::training_info);
        continue;
      }
      const WireMessage part = message.message();
      read_graph({&part, 1},
                 {.role = GraphRole::training, .attribute = message.field() == 1 ? "initialization" : "algorithm"});
    }
  }

  void read_function(const WireMessage& whole, Function& function) {
    GraphDraft& draft =
        begin_graph({&whole, 1}, bytes_tag(7), {.role = GraphRole::function_body, .function = &function});
    function.body = draft.graph;
    function.place = whole.place();
    read_function_header(whole, function, draft);

    scope_ = {.opsets = function.opsets};
    NodeBuffers buffers;
    for (WireMessage message = whole; message.next();) {
      if (message.tag() == bytes_tag(7)) read_node(message.message(), draft, buffers);
    }
  }

  void read_function_header(WireMessage message, Function& function, GraphDraft& draft) {
    std::vector<std::string_view> attribute_names;
    std::vector<Attribute> attribute_defaults;
    std::vector<OpsetImport> opsets;
    std::vector<MetadataEntry> metadata;
    // A graph given as a default belongs to no node, and so to no scope.
    const SubgraphReader skip_graph = [](const WireMessage&, std::string_view) -> const Graph* { return nullptr; };
    while (message.next()) {
      const std::uint32_t tag = message.tag();
      if (tag == bytes_tag(1)) draft.graph->name = function.name = text(message);
      if (tag == bytes_tag(4)) draft.inputs.push_back({.name = text(message), .place = message.content()});
      if (tag == bytes_tag(5)) draft.outputs.push_back({.name = text(message), .place = message.content()});
      if (tag == bytes_tag(6)) attribute_names.push_back(text(message));
      if (tag == bytes_tag(8)) draft.graph->doc = text(message);
      if (tag == bytes_tag(9)) opsets.push_back(read_opset(message.message()));
      if (tag == bytes_tag(10)) function.domain = normal_domain(text(message));
      if (tag == bytes_tag(12)) draft.value_infos.push_back(read_value_info(message.message(), arena_));
      if (tag == bytes_tag(13)) function.overload = text(message);
      if (tag == bytes_tag(14)) metadata.push_back(read_entry(message.message(), arena_));
      if (tag == bytes_tag(11)) {
        check_field(message, Content::function);
        attribute_defaults.push_back(read_attribute(message.message(), arena_, skip_graph));
        if (!attribute_defaults.back().graphs().empty()) attribute_defaults.back().items = {};
      }
    }
    function.attribute_names = arena_.copy(attribute_names);
    function.attribute_defaults = arena_.copy(attribute_defaults);
    function.opsets = arena_.copy(opsets);
    draft.graph->metadata = {arena_.copy(metadata)};
  }

  void bind_functions() {
    std::map<std::tuple<std::string_view, std::string_view, std::string_view>, const Function*> by_name;
    for (const Function& function : model_.functions) {
      by_name[{function.domain, function.name, function.overload}] = &function;
    }
    for (Operator* op : operators_) op->function = by_name[{op->domain, op->type, op->overload}];
    model_.operators.assign(operators_.begin(), operators_.end());
  }

  Model& model_;
  Arena& arena_;
  std::vector<WireMessage> graph_parts_;
  std::vector<WireMessage> training_infos_;
  std::vector<WireMessage> function_messages_;
  std::deque<GraphDraft> drafts_;
  std::vector<Operator*> operators_;
  OperatorScope scope_;
  std::string key_;
};

}  // namespace

std::unique_ptr<Model> read_model(std::shared_ptr<ByteSource> bytes) {
  auto model = std::make_unique<Model>();
  model->bytes = std::move(bytes);
  ModelReader(*model).read();
  return model;
}

}  // namespace onnxlint
