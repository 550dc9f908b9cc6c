#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "linter/model/arena.h"
#include "linter/model/given_sizes.h"
#include "linter/model/graph.h"
#include "linter/progress/progress.h"

namespace onnxlint {

class ByteSource;
class CustomDomains;

/// A model as its file describes it, valid or not. It owns all its parts, and none changes after loading.
struct Model {
  std::optional<std::int64_t> ir_version;
  std::span<const OpsetImport> opsets;
  std::string_view producer_name;
  std::string_view producer_version;
  std::string_view domain;
  std::int64_t model_version = 0;
  std::string_view doc;
  Metadata metadata;

  const Graph* graph = nullptr;  ///< Never null once `load_model` has succeeded.
  std::span<const Function> functions;
  std::vector<Place> training_infos;

  /// Every graph: the main one, subgraphs, function bodies and training graphs. A parent precedes its subgraphs.
  std::vector<const Graph*> graphs;
  std::vector<const Operator*> operators;
  std::uint32_t node_count = 0;
  std::uint32_t value_count = 0;

  /// The binary encoding that places refer to. A text model is converted to it first.
  std::shared_ptr<ByteSource> bytes;
  /// Where external data is looked for. A model from standard input may have no folder.
  std::optional<std::string> data_folder;
  /// The model's own file; empty for standard input.
  std::string file_path;
  /// The sizes at which the user asks about it. They fit its inputs.
  GivenSizes given_sizes;
  /// The operator domains that plugins declare; null for none. `attach` sets it, and `progress` too.
  const CustomDomains* custom_domains = nullptr;
  /// Where the work on this model notes its steps, and learns that it is cancelled.
  Progress* progress = &unwatched;
  Progress unwatched;
  /// Set for text models, whose byte offsets mean nothing to the user.
  bool is_text = false;
  /// For ONNX's text syntax: where each part stands in the text, by `Place::offset`.
  std::unordered_map<std::uint32_t, TextPlace> text_places;

  Arena arena;
};

/// Calls `visit(const Tensor&, const Graph&, const Node* holder)` for every initializer and attribute tensor,
/// the parts of sparse ones included. `holder` is null for initializers and for a function's default attributes.
template <class Visit>
void for_each_tensor(const Model& model, const Visit& visit) {
  const auto visit_all = [&](std::span<const Tensor> dense, std::span<const SparseTensor> sparse, const Graph& graph,
                             const Node* holder) {
    for (const Tensor& tensor : dense) visit(tensor, graph, holder);
    for (const SparseTensor& tensor : sparse) {
      if (tensor.values) visit(*tensor.values, graph, holder);
      if (tensor.indices) visit(*tensor.indices, graph, holder);
    }
  };
  for (const Graph* graph : model.graphs) {
    visit_all(graph->initializers, graph->sparse_initializers, *graph, nullptr);
    for (const Node& node : graph->nodes) {
      for (const Attribute& held : node.attributes) {
        visit_all(held.list<Tensor>(), held.list<SparseTensor>(), *graph, &node);
      }
    }
  }
  for (const Function& function : model.functions) {
    for (const Attribute& held : function.attribute_defaults) {
      visit_all(held.list<Tensor>(), held.list<SparseTensor>(), *function.body, nullptr);
    }
  }
}

}  // namespace onnxlint
