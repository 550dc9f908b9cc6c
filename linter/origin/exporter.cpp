#include "linter/origin/exporter.h"

#include <algorithm>
#include <array>
#include <utility>

namespace onnxlint {
namespace {

using Framework = Exporter::Framework;

// How exporters begin the name of the producer, or of the graph.
constexpr auto signatures = std::to_array<std::pair<std::string_view, Framework>>({
    {"pytorch", Framework::pytorch},
    {"torch-jit-export", Framework::pytorch},
    {"torch_jit", Framework::pytorch},
    {"tf2onnx", Framework::tensorflow},
    {"keras2onnx", Framework::tensorflow},
    {"PaddlePaddle", Framework::paddle},
    {"Model from PaddlePaddle", Framework::paddle},
    {"paddle", Framework::paddle},
    {"skl2onnx", Framework::scikit_learn},
});

Framework signer_of(std::string_view name) {
  const auto* const found =
      std::ranges::find_if(signatures, [&](const auto& signature) { return name.starts_with(signature.first); });
  return found == signatures.end() ? Framework::unknown : found->second;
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

// Quantizers and optimisers put their own name in the producer's place, but leave the graph's names alone.
Exporter::Exporter(const Model& model) : framework_(signer_of(model.producer_name)) {
  if (framework_ == Framework::unknown) framework_ = signer_of(model.graph->name);
  if (framework_ == Framework::unknown && has_traces_of_pytorch(*model.graph)) framework_ = Framework::pytorch;
}

std::string_view Exporter::choose(const Advice& advice) const {
  std::string_view own;
  if (framework_ == Framework::pytorch) own = advice.pytorch;
  if (framework_ == Framework::tensorflow) own = advice.tensorflow;
  if (framework_ == Framework::paddle) own = advice.paddle;
  if (framework_ == Framework::scikit_learn) own = advice.scikit_learn;
  return own.empty() ? advice.otherwise : own;
}

}  // namespace onnxlint
