#include "linter/model/graph.h"

#include <array>

#include "linter/model/wording.h"

namespace onnxlint {

std::string_view in_words(AttributeType type) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"undefined", "float", "int", "string", "tensor", "graph", "floats", "ints", "strings", "tensors", "graphs",
       "sparse_tensor", "sparse_tensors", "type_proto", "type_protos"});
  return names.at(static_cast<std::size_t>(type));
}

Place Value::place() const {
  if (producer) return producer->place;
  if (initializer) return initializer->place;
  if (sparse_initializer()) return sparse_initializer()->place;
  if (declared) return declared->place;
  return uses.empty() ? graph->place : uses.front().node->place;
}

const Attribute* Node::attribute(std::string_view attribute_name) const {
  // Of two with one name, ONNX Runtime keeps the last.
  const Attribute* found = nullptr;
  for (const Attribute& candidate : attributes) {
    if (candidate.name == attribute_name) found = &candidate;
  }
  return found;
}

std::string_view Node::label() const {
  if (!name.empty()) return name;
  const Value* first = first_output();
  return first ? first->name : op->type;
}

const Graph& Graph::root() const {
  const Graph* graph = this;
  while (graph->owner) graph = graph->owner->graph;
  return *graph;
}

std::string Graph::path() const {
  if (owner) return fmt::format("{}/{}.{}", owner->graph->path(), owner->label(), attribute);
  if (function) return qualified_name(*function);
  return role == GraphRole::main ? "main" : fmt::format("training.{}", attribute);
}

std::optional<std::int64_t> imported_version(std::span<const OpsetImport> opsets, std::string_view domain) {
  std::optional<std::int64_t> version;
  for (const OpsetImport& opset : opsets) {
    if (opset.domain == domain) version = opset.version;
  }
  return version;
}

}  // namespace onnxlint
