#include "linter/origin/torch_metadata.h"

#include <ranges>
#include "linter/text/plain_text.h"

namespace onnxlint::torch {
namespace {

// The texts between single quotes, as in the Python list `['a', 'b']`.
std::vector<std::string_view> quoted_parts(std::string_view text) {
  std::vector<std::string_view> parts;
  bool is_inside = false;
  for (const auto part : std::views::split(text, '\'')) {
    if (is_inside) parts.emplace_back(part.begin(), part.end());
    is_inside = !is_inside;
  }
  return parts;
}

TensorKind kind_in(std::string_view line) {
  if (contains(line, "CONSTANT_TENSOR")) return TensorKind::constant;
  if (contains(line, "PARAMETER")) return TensorKind::parameter;
  return contains(line, "BUFFER") ? TensorKind::buffer : TensorKind::unknown;
}

}  // namespace

// One entry reads `c_table: CONSTANT_TENSOR target='table'`, or in older releases
// `InputSpec(kind=<InputKind.CONSTANT_TENSOR: 4>, arg=..., target='table', ...)`: the kind always precedes the name.
NameMap<TensorKind> tensor_kinds(const Graph& graph) {
  constexpr std::string_view marker = "target='";
  NameMap<TensorKind> kinds;
  std::string_view rest = graph.metadata.find("pkg.torch.export.ExportedProgram.graph_signature").value_or("");
  for (std::size_t at = rest.find(marker); at != std::string_view::npos; at = rest.find(marker)) {
    const TensorKind kind = kind_in(rest.substr(0, at));
    rest.remove_prefix(at + marker.size());
    kinds[rest.substr(0, rest.find('\''))] = kind;
  }
  return kinds;
}

std::vector<std::string_view> folded_from(const Value& value) {
  if (!value.declared) return {};
  return quoted_parts(value.declared->metadata.find("pkg.onnxscript.optimizer.folded_from").value_or(""));
}

std::optional<std::string_view> original_name(const ValueInfo& input) {
  return input.metadata.find("pkg.torch.onnx.original_node_name");
}

}  // namespace onnxlint::torch
