#include "linter/origin/exporter.h"

#include <algorithm>
#include <array>
#include <utility>

namespace onnxlint {
namespace {

using Wording = std::string_view Advice::*;

// How exporters begin the name of the producer, or of the graph.
constexpr auto signatures = std::to_array<std::pair<std::string_view, Wording>>({
    {"pytorch", &Advice::pytorch},
    {"torch-jit-export", &Advice::pytorch},
    {"torch_jit", &Advice::pytorch},
    {"tf2onnx", &Advice::tensorflow},
    {"keras2onnx", &Advice::tensorflow},
    {"PaddlePaddle", &Advice::paddle},
    {"Model from PaddlePaddle", &Advice::paddle},
    {"paddle", &Advice::paddle},
    {"skl2onnx", &Advice::scikit_learn},
});

Wording signer_of(std::string_view name) {
  const auto* const found =
      std::ranges::find_if(signatures, [&](const auto& signature) { return name.starts_with(signature.first); });
  return found == signatures.end() ? &Advice::otherwise : found->second;
}

bool has_torch_metadata(const Metadata& metadata) {
  return std::ranges::any_of(metadata.entries,
                             [](const MetadataEntry& entry) { return entry.key.starts_with("pkg.torch."); });
}

// TorchScript calls values `onnx::MatMul_7` and `/head/Gemm_output_0`.
bool is_named_by_torchscript(const Value* value) {
  return value->name.starts_with("onnx::") || (value->name.starts_with('/') && value->name.ends_with("_output_0"));
}

bool has_traces_of_pytorch(const Graph& graph) {
  return has_torch_metadata(graph.metadata) || std::ranges::any_of(graph.values, is_named_by_torchscript) ||
         std::ranges::any_of(graph.inputs, has_torch_metadata, &ValueInfo::metadata) ||
         std::ranges::any_of(graph.nodes, has_torch_metadata, &Node::metadata);
}

}  // namespace

// Quantizers and optimizers put their own name in the producer's place, but leave the graph's names alone.
Exporter::Exporter(const Model& model) : wording_(signer_of(model.producer_name)) {
  if (wording_ == &Advice::otherwise) wording_ = signer_of(model.graph->name);
  if (wording_ == &Advice::otherwise && has_traces_of_pytorch(*model.graph)) wording_ = &Advice::pytorch;
}

}  // namespace onnxlint
