#include "linter/structure/stored_tensors.h"

#include "linter/model/wording.h"
#include "linter/structure/call_graph.h"
#include "linter/structure/definitions.h"

namespace onnxlint {
namespace {

// ONNX Runtime replaces a CastLike with a Cast, which leaves its second input unused.
bool reads_elements(const Use& use) { return !use.node->is("CastLike") || use.input != 1; }

bool is_used(const Value* value, const Model& model) {
  // Of two definitions, a runtime may keep either.
  if (!value || value->is_redefined || value->redefines()) return false;
  const bool may_be_overridden = value->input && model.ir_version >= 4;
  return std::ranges::any_of(value->uses, reads_elements) || value->is_output || may_be_overridden;
}

}  // namespace

Site StoredTensor::site() const {
  if (holder) return *holder;
  return value ? Site(*value) : Site(*graph);
}

std::string in_words(const StoredTensor& tensor) {
  if (tensor.holder) return fmt::format("attribute {} of {}", quote(tensor.attribute->name), *tensor.holder);
  if (tensor.attribute) return fmt::format("attribute {} of {}", quote(tensor.attribute->name), *tensor.graph);
  const std::string_view kind = tensor.sparse ? "sparse initializer" : "initializer";
  if (tensor.value->name.empty()) return fmt::format("an initializer of {}", *tensor.graph);
  return fmt::format("{} {}", kind, *tensor.value);
}

StoredTensors::StoredTensors(Analyses& analyses) {
  const Model& model = analyses.model();
  const auto& definitions = analyses.get<Definitions>();
  for (const Graph* graph : model.graphs) {
    const bool is_loaded = analyses.get<CallGraph>().is_loaded(*graph);
    for (const Value* value : graph->values) {
      if (value->producer) break;
      if (!value->is_initializer()) continue;
      tensors_.push_back({.dense = value->initializer,
                          .sparse = value->sparse_initializer(),
                          .graph = graph,
                          .value = value,
                          .is_read = is_loaded && is_used(value, model),
                          .is_checked = is_loaded && graph->owner});
    }
    for (const Node& node : graph->nodes) {
      for (const Attribute& attribute : node.attributes) {
        if (attribute.list<Tensor>().empty() && attribute.list<SparseTensor>().empty()) continue;
        const bool is_constant = node.is("Constant");
        const Value* value = is_constant ? node.output(0) : nullptr;
        const bool is_read = is_constant ? is_used(value, model) : definitions.of(node).schema != nullptr;
        add_attribute({.graph = graph,
                       .holder = &node,
                       .attribute = &attribute,
                       .value = value,
                       .is_read = is_loaded && is_read,
                       .is_checked = is_loaded && (graph->owner || !is_constant)});
      }
    }
  }
  for (const Function& function : model.functions) {
    for (const Attribute& attribute : function.attribute_defaults) {
      add_attribute({.graph = function.body, .attribute = &attribute});
    }
  }
}

void StoredTensors::add_attribute(const StoredTensor& stored) {
  for (const Tensor& tensor : stored.attribute->list<Tensor>()) tensors_.emplace_back(stored).dense = &tensor;
  for (const SparseTensor& tensor : stored.attribute->list<SparseTensor>()) {
    tensors_.emplace_back(stored).sparse = &tensor;
  }
}

}  // namespace onnxlint
