#include "linter/load/link.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "linter/model/name_index.h"

namespace onnxlint {
namespace {

class Linker {
 public:
  Linker(Model& model, std::deque<GraphDraft>& drafts) : model_(model), drafts_(drafts) {}

  void link_all() {
    const std::size_t expected = values_expected(drafts_.front());
    names_.reserve(expected);
    values_.reserve(expected);
    visible_.reserve(expected);
    for (GraphDraft& draft : drafts_) {
      const GraphRole role = draft.graph->role;
      if (role == GraphRole::main || role == GraphRole::function_body) link_graph(draft);
    }
    record_uses();
    model_.value_count = static_cast<std::uint32_t>(values_.size());
  }

 private:
  using Key = NameIndex::Key;
  using Values = std::vector<const Value*>;

  static constexpr std::uint32_t hidden = UINT32_MAX;

  static std::size_t values_expected(const GraphDraft& draft) {
    return draft.inputs.size() + draft.graph->initializers.size() + draft.output_count;
  }

  [[nodiscard]] auto name_of() const {
    return [this](std::uint32_t id) { return values_[id]->name; };
  }

  // The innermost definition.
  [[nodiscard]] Value* find_visible(std::string_view name) const {
    const std::optional<std::uint32_t> first = names_.find(Key(name), name_of());
    return first && visible_[*first] != hidden ? values_[visible_[*first]] : nullptr;
  }

  Value::Extras& new_extras(Value& value) {
    Value::Extras& extras = model_.arena.make(*value.extras);
    value.extras = &extras;
    return extras;
  }

  // Returns the outer values that the graph reads.
  Values link_graph(GraphDraft& draft) {
    Graph& graph = *draft.graph;
    const std::span<ValueInfo> inputs = model_.arena.copy(draft.inputs);
    const std::span<ValueInfo> outputs = model_.arena.copy(draft.outputs);
    const std::span<ValueInfo> value_infos = model_.arena.copy(draft.value_infos);
    graph.inputs = inputs;
    graph.outputs = outputs;
    graph.value_infos = value_infos;

    // All definitions come first: nodes need not be sorted.
    Scope scope{.graph = &graph};
    scope.values.reserve(values_expected(draft));
    define_inputs(scope, inputs);
    define_initializers(scope);
    for (const OpenInput& input : define_outputs(scope, draft)) *input.slot = &resolve(scope, input.name);
    draft.names = std::vector<std::string_view>();  // Their memory goes to the uses.
    bind_declarations(scope, outputs, value_infos);
    for (Node& node : draft.nodes) {
      if (node.has_subgraphs) link_subgraphs(scope, node);
    }
    if (graph.role == GraphRole::main) link_training_graphs();

    graph.values = model_.arena.copy(scope.values);
    if (graph.role != GraphRole::main || drafts_.size() > 1) close(scope);
    return std::move(scope.captures);
  }

  struct Scope {
    const Graph* graph;
    Values values;
    Values captures;
  };

  struct OpenInput {
    const Value** slot;
    std::string_view name;
  };

  // Also binds the inputs that were defined just before, which most are, and returns the others.
  std::vector<OpenInput> define_outputs(Scope& scope, const GraphDraft& draft) {
    std::vector<OpenInput> open;
    const std::string_view* name = draft.names.data();
    const Key* key = nullptr;
    for (std::size_t index = 0; index < draft.nodes.size(); ++index) {
      if (index % NameIndex::batch_size == 0) key = expect_outputs(draft.nodes.subspan(index), name);
      const Node& node = draft.nodes[index];
      const std::span slots(draft.slots[index], node.inputs.size() + node.outputs.size());
      for (std::size_t slot = 0; slot < slots.size(); ++slot, ++name) {
        if (name->empty()) continue;
        slots[slot] = slot < node.inputs.size() ? recent(scope, *name) : &define_output(scope, node, *key++);
        if (!slots[slot]) open.push_back({&slots[slot], *name});
      }
    }
    return open;
  }

  // The keys of the outputs that the next batch of nodes names. `name` is the first name of the first node.
  const Key* expect_outputs(std::span<const Node> nodes, const std::string_view* name) {
    expected_.clear();
    for (const Node& node : nodes | std::views::take(NameIndex::batch_size)) {
      name += node.inputs.size();
      for (std::size_t i = 0; i < node.outputs.size(); ++i, ++name) {
        if (!name->empty()) expected_.emplace_back(*name);
      }
    }
    names_.expect(expected_);
    return expected_.data();
  }

  static const Value* recent(const Scope& scope, std::string_view name) {
    for (const Value* value : scope.values | std::views::reverse | std::views::take(6)) {
      if (value->name == name && !value->redefines()) return value;
    }
    return nullptr;
  }

  Value& define(Scope& scope, const Key& key) {
    Value& value = model_.arena.make<Value>({.name = key.name, .graph = scope.graph});
    value.id = static_cast<std::uint32_t>(values_.size());
    values_.push_back(&value);
    scope.values.push_back(&value);
    visible_.push_back(hidden);
    std::uint32_t& visible = visible_[names_.find_or_add(key, value.id, name_of())];
    Value* const earlier = visible == hidden ? nullptr : values_[visible];
    if (earlier && earlier->graph == scope.graph) {
      new_extras(value).redefines = earlier;
      earlier->is_redefined = true;
    } else {
      if (earlier) new_extras(value).shadows = earlier;
      visible = value.id;
    }
    return value;
  }

  void define_inputs(Scope& scope, std::span<ValueInfo> inputs) {
    for (ValueInfo& input : inputs) {
      Value& value = define(scope, Key(input.name));
      value.input = value.declared = &input;
      input.value = &value;
    }
  }

  // An initializer named like an input is that input's default, not a second definition.
  void define_initializers(Scope& scope) {
    const auto value_for = [&](std::string_view name) -> Value& {
      Value* input = find_visible(name);
      return input && input->graph == scope.graph && input->is_required_input() ? *input : define(scope, Key(name));
    };
    for (const Tensor& tensor : scope.graph->initializers) value_for(tensor.name).initializer = &tensor;
    for (const SparseTensor& tensor : scope.graph->sparse_initializers) {
      new_extras(value_for(tensor.name())).sparse_initializer = &tensor;
    }
  }

  Value& define_output(Scope& scope, const Node& node, const Key& key) {
    Value& value = define(scope, key);
    value.producer = &node;
    return value;
  }

  Value& resolve(Scope& scope, std::string_view name) {
    Value* value = find_visible(name);
    if (!value) return define(scope, Key(name));
    if (value->graph != scope.graph) scope.captures.push_back(value);
    return *value;
  }

  void bind_declarations(Scope& scope, std::span<ValueInfo> outputs, std::span<ValueInfo> value_infos) {
    const auto declare = [&](ValueInfo& info, Value& value) {
      info.value = &value;
      if (value.graph != scope.graph) return;
      // As in ONNX Runtime, the last of several entries in `value_info` counts.
      const bool gives_way = value.declared && !value.input && (!value.declared->type || !value.is_output);
      if (!value.declared || (gives_way && info.type)) value.declared = &info;
    };
    for (ValueInfo& output : outputs) {
      Value& value = resolve(scope, output.name);
      value.is_output = true;
      declare(output, value);
    }
    for (ValueInfo& info : value_infos) {
      if (Value* value = find_visible(info.name)) declare(info, *value);
    }
  }

  void link_subgraphs(Scope& scope, Node& node) {
    Values captures;
    node.for_each_subgraph([&](const Graph& subgraph) {
      const Values read = link_graph(drafts_[subgraph.id]);
      captures.insert(captures.end(), read.begin(), read.end());
    });
    if (captures.empty()) return;
    std::ranges::sort(captures, {}, &Value::id);
    captures.erase(std::ranges::unique(captures).begin(), captures.end());
    node.extras = &model_.arena.make<Node::Extras>({model_.arena.copy(captures), node.doc(), node.metadata()});
    std::ranges::copy_if(captures, std::back_inserter(scope.captures),
                         [&](const Value* value) { return value->graph != scope.graph; });
  }

  // They continue the main graph, and so see its values.
  void link_training_graphs() {
    for (GraphDraft& draft : drafts_) {
      if (draft.graph->role == GraphRole::training) link_graph(draft);
    }
  }

  void close(const Scope& scope) {
    for (const Value* value : scope.values) {
      const std::optional<std::uint32_t> first = names_.find(Key(value->name), name_of());
      if (first && !value->redefines()) visible_[*first] = value->shadows() ? value->shadows()->id : hidden;
    }
  }

  template <class Visit>
  void for_each_use(const Visit& visit) const {
    for (const GraphDraft& draft : drafts_) {
      for (const Node& node : draft.nodes) {
        for (std::uint32_t index = 0; index < node.inputs.size(); ++index) {
          if (const Value* value = node.inputs[index]) visit(value->id, Use{&node, index});
        }
      }
    }
  }

  void record_uses() {
    std::vector<std::uint32_t> next(values_.size() + 1);
    for_each_use([&](std::uint32_t id, Use) { ++next[id + 1]; });
    for (std::size_t id = 0; id < values_.size(); ++id) next[id + 1] += next[id];
    const std::span<Use> uses = model_.arena.array<Use>(next.back());
    for (Value* value : values_) value->uses = uses.subspan(next[value->id], next[value->id + 1] - next[value->id]);
    for_each_use([&](std::uint32_t id, Use use) { uses[next[id]++] = use; });
  }

  Model& model_;
  std::deque<GraphDraft>& drafts_;
  std::vector<Value*> values_;
  NameIndex names_;                     // Gives the id of the first value that bore a name.
  std::vector<std::uint32_t> visible_;  // By such an id, that of the name's innermost definition.
  std::vector<Key> expected_;
};

}  // namespace

void link(Model& model, std::deque<GraphDraft>& drafts) { Linker(model, drafts).link_all(); }

}  // namespace onnxlint
